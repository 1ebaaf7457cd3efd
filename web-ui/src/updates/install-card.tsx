import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Install } from "../api/appliance-types.ts";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { Choice } from "../parts/choice.tsx";
import { FileField, TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { Failure, Notice } from "../parts/notice.tsx";
import { Progress } from "../parts/progress.tsx";
import { useAction } from "../state/action.ts";
import { cancelInstall, install, installation, setback } from "./installation.ts";

const sources = [
  { value: "file", label: "From a file" },
  { value: "address", label: "From an address" },
] as const;

interface Props {
  /** What the board reports, whoever started it. */
  current: Install | null;
  onChanged: () => Promise<void>;
}

export function isUnderWay(current?: Install | null): current is Install {
  return current?.state === "writing" || current?.state === "checking";
}

function Stage({ current }: Pick<Props, "current">) {
  const upload = installation.value?.upload;
  if (upload && upload.sentBytes < upload.totalBytes) {
    return (
      <Progress label="Uploading…" doneBytes={upload.sentBytes} totalBytes={upload.totalBytes} />
    );
  }
  if (!isUnderWay(current)) {
    return <Progress label="Installing…" />;
  }
  const { state, version, doneBytes, totalBytes } = current;
  const label = `${state === "writing" ? "Writing" : "Checking"} ${version ?? "the update"}…`;
  return <Progress {...{ label, doneBytes, totalBytes }} />;
}

function UnderWay({ current, onChanged }: Props) {
  const cancel = useAction(() => cancelInstall().finally(onChanged));
  return (
    <>
      <Stage current={current} />
      <Failure message={cancel.error} />
      <p class="muted">
        Patchbay keeps working meanwhile.
        {installation.value && " Keep this tab open: it reboots the board when all is checked."}
      </p>
      <div class="buttons end">
        <Button busy={cancel.busy} onClick={cancel.run}>
          Cancel
        </Button>
      </div>
    </>
  );
}

function Setback({ current }: Pick<Props, "current">) {
  if (setback.value?.isCancelled && current?.state !== "installed") {
    return <Notice tone="neutral">The update was cancelled.</Notice>;
  }
  const message = setback.value?.isCancelled ? "" : (setback.value?.message ?? current?.error);
  return <Failure message={message ?? ""} />;
}

export function InstallCard({ current, onChanged }: Props) {
  const source = useSignal<"file" | "address">("file");
  const file = useSignal<File | undefined>(undefined);
  const url = useSignal("");
  const start = useAction(async () => {
    await install(source.value === "file" ? (file.value as File) : url.value.trim());
    await onChanged();
  });

  // The form and the progress take turns, and the keyboard's focus must not go with either.
  const isBusy = installation.value !== undefined || isUnderWay(current);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (start.busy || setback.value?.isCancelled) {
      frame.current?.focus({ preventScroll: true });
    }
    if (isBusy) {
      setback.value = undefined;
    }
  }, [isBusy]);

  return (
    <Card
      title="Install an update"
      description="It is written beside the running version, and checked. Then the board reboots into it, and goes back by itself if it does not work."
    >
      <div ref={frame} class="stack" tabIndex={-1}>
        {isBusy && <UnderWay current={current} onChanged={onChanged} />}
        <div hidden={isBusy}>
          <Form action={start} submit="Install and reboot">
            <Choice label="Source of the update" look="segments" options={sources} bind={source} />
            <div hidden={source.value !== "file"}>
              <FileField
                label="Update file"
                hint="Its name ends in .pbfw."
                accept=".pbfw"
                bind={file}
                required={source.value === "file"}
              />
            </div>
            {source.value === "address" && (
              <TextField
                label="Address of the update"
                hint="The board fetches the file itself."
                placeholder="https://example.com/patchbay.pbfw"
                bind={url}
                required
              />
            )}
            <Setback current={current} />
          </Form>
        </div>
      </div>
    </Card>
  );
}
