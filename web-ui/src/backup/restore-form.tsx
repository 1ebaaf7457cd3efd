import { type Signal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { SetupCodeField, tidyCode } from "../account/setup-code.tsx";
import type { BackupKeys, BackupSummary } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { FileField, PasswordField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { useAction } from "../state/action.ts";
import { askBeforeLeaving } from "../state/leaving.ts";
import { followRestart } from "../system/restart.ts";
import { RestoreDialog } from "./restore-dialog.tsx";

interface Previewed {
  file: File;
  keys: BackupKeys;
  summary: BackupSummary;
}

/** With `setupCode`, it is that of the first run. */
export function RestoreForm({ setupCode }: { setupCode?: Signal<string> }) {
  const chosen = useSignal<File | undefined>(undefined);
  const passphrase = useSignal("");
  const previewed = useSignal<Previewed | undefined>(undefined);
  const sentBytes = useSignal<number | undefined>(undefined);
  const cancellation = useRef<AbortController | undefined>(undefined);

  async function preview() {
    const file = chosen.value as File;
    const keys = {
      passphrase: passphrase.value,
      setupCode: setupCode && tidyCode(setupCode.value),
    };
    previewed.value = { file, keys, summary: await api.backups.preview(keys, file) };
  }

  async function restore({ file, keys }: Previewed) {
    cancellation.current = new AbortController();
    const { signal } = cancellation.current;
    const allowLeaving = askBeforeLeaving();
    function onProgress(bytes: number) {
      sentBytes.value = bytes;
    }
    onProgress(0);
    try {
      const send = () => api.backups.restore(keys, { file, onProgress, signal });
      await followRestart({ cause: "restore" }, send);
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    } finally {
      allowLeaving();
      sentBytes.value = undefined;
      previewed.value = undefined;
    }
  }

  function close() {
    // Once Patchbay has the whole file it goes on, so its answer is still needed.
    if (sentBytes.value !== previewed.value?.file.size) {
      cancellation.current?.abort();
    }
    previewed.value = undefined;
  }

  // Both steps are one action, so that a failure of either shows beside the file.
  const step = useAction((confirmed?: Previewed) => (confirmed ? restore(confirmed) : preview()));
  const shown = previewed.value;
  return (
    <>
      <Form action={step} submit="Check the backup">
        {setupCode && <SetupCodeField bind={setupCode} />}
        <div class="columns">
          <FileField
            label="Backup file"
            hint="Its name ends in .pbbak."
            accept=".pbbak"
            bind={chosen}
            required
          />
          <PasswordField label="Its passphrase" bind={passphrase} isNew required />
        </div>
      </Form>
      {shown && (
        <RestoreDialog
          summary={shown.summary}
          totalBytes={shown.file.size}
          sentBytes={sentBytes.value}
          isFirstRun={setupCode !== undefined}
          onConfirm={() => step.run(shown)}
          onClose={close}
        />
      )}
    </>
  );
}
