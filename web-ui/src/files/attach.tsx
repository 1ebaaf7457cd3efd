// The three ways in which files get into the composer: a button, a drop and a paste.
import { useSignal } from "@preact/signals";
import type { TargetedEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../parts/button.tsx";
import { Empty } from "../parts/card.tsx";

interface AttachProps {
  onAttach: (files: File[]) => void;
}

export function AttachButton({ onAttach }: AttachProps) {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ currentTarget }: TargetedEvent<HTMLInputElement>) {
    const files = [...(currentTarget.files ?? [])];
    // Otherwise the same file could not be chosen again.
    currentTarget.value = "";
    if (files.length > 0) {
      onAttach(files);
    }
  }
  const choose = () => input.current?.click();
  return (
    <>
      <Button kind="quiet" icon="attach" label="Attach files" onClick={choose} />
      <input ref={input} type="file" multiple hidden onChange={onChange} />
    </>
  );
}

/** Office programs copy text together with a picture of it, and the text is what was meant. */
function pastedFiles({ types, files }: DataTransfer): File[] {
  return types.includes("text/plain") && types.includes("text/html") ? [] : [...files];
}

/** Takes the files that are dropped or pasted anywhere in the window. */
export function FileCatcher({ onAttach }: AttachProps) {
  /** Each element that a drag crosses reports its own entry and exit. */
  const depth = useSignal(0);
  const attach = useRef(onAttach);
  attach.current = onAttach;

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };

    function take(event: Event, files: File[]) {
      if (files.length > 0) {
        event.preventDefault();
        attach.current(files);
      }
    }

    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) {
        return;
      }
      event.preventDefault();
      if (event.type === "drop") {
        depth.value = 0;
        take(event, [...event.dataTransfer.files]);
      } else if (event.type !== "dragover") {
        depth.value = Math.max(0, depth.value + (event.type === "dragenter" ? 1 : -1));
      }
    }

    function onPaste(event: ClipboardEvent) {
      take(event, event.clipboardData ? pastedFiles(event.clipboardData) : []);
    }

    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      document.addEventListener(type, onDrag, options);
    }
    document.addEventListener("paste", onPaste, options);
    return () => listening.abort();
  }, []);

  if (depth.value === 0) {
    return null;
  }
  return (
    <div class="drop-hint">
      <Empty icon="attach" title="Drop to attach">
        The files go with your next message.
      </Empty>
    </div>
  );
}
