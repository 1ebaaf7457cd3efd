import type { Signal } from "@preact/signals";
import type { ComponentChildren, TargetedEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { AttachButton, FileCatcher } from "../files/attach.tsx";
import { type Attachments, Chips } from "../files/chips.tsx";
import { Button } from "../parts/button.tsx";
import { submitOnEnter } from "../parts/field.tsx";
import { Spinner } from "../parts/icon.tsx";
import { Failure } from "../parts/notice.tsx";
import { useAction } from "../state/action.ts";

/** A touch keyboard has no Shift+Enter, and would cover the chat if it came up unasked. */
const touchScreen = matchMedia("(pointer: coarse)");

interface BoxProps {
  label: string;
  placeholder?: string;
  bind: Signal<string>;
}

/** Where a message is typed. It grows with its text, and Enter submits the form around it. */
export function MessageBox({ label, placeholder, bind }: BoxProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!touchScreen.matches) {
      box.current?.focus();
      box.current?.setSelectionRange(bind.value.length, bind.value.length);
    }
  }, []);
  return (
    <textarea
      ref={box}
      aria-label={label}
      placeholder={placeholder}
      dir="auto"
      rows={bind.value.split("\n", 10).length}
      value={bind.value}
      onKeyDown={touchScreen.matches ? undefined : submitOnEnter}
      onInput={(event) => {
        bind.value = event.currentTarget.value;
      }}
    />
  );
}

interface ComposerProps {
  text: Signal<string>;
  /** Undefined for a chat that does not exist yet. */
  attachments?: Attachments;
  onAttach: (files: File[]) => void;
  onSend: (text: string) => Promise<void>;
  /** Given while a turn runs. */
  onStop?: () => Promise<void>;
  /** The pickers. */
  children: ComponentChildren;
}

export function Composer({ text, attachments, onAttach, onSend, onStop, children }: ComposerProps) {
  const form = useRef<HTMLFormElement>(null);
  const uploads = attachments?.uploads;
  const hasFiles = uploads?.isBusy || Boolean(attachments?.files.unsent.value.length);
  const canSend = (text.value.trim() !== "" || hasFiles) && !onStop;
  const stop = useAction(async () => onStop?.());
  const send = useAction(async () => {
    if (uploads && !(await uploads.finish())) {
      throw new Error("The message was not sent, because one of its files was not attached.");
    }
    const sent = text.value;
    await onSend(sent.trim());
    uploads?.dismissFailures();
    // Only now, so that a failure loses nothing; and what was typed meanwhile stays.
    text.value = text.value.startsWith(sent) ? text.value.slice(sent.length) : text.value;
  });

  function attach(files: File[]) {
    onAttach(files);
    if (!touchScreen.matches) {
      form.current?.querySelector("textarea")?.focus();
    }
  }

  function onSubmit(event: TargetedEvent<HTMLFormElement>) {
    event.preventDefault();
    if (canSend) {
      void send.run();
    }
  }

  return (
    <>
      <Failure message={onStop ? stop.error : send.error} />
      {send.busy && uploads?.isBusy && (
        <p class="activity muted" role="status">
          <Spinner />
          The message goes once its files are uploaded.
        </p>
      )}
      <form ref={form} class="composer" onSubmit={onSubmit}>
        {attachments && <Chips {...attachments} />}
        <AttachButton onAttach={attach} />
        <MessageBox label="Message" placeholder="Write a message" bind={text} />
        {onStop ? (
          <Button kind="primary" icon="stop" label="Stop" busy={stop.busy} onClick={stop.run} />
        ) : (
          <Button
            type="submit"
            kind="primary"
            icon="send"
            label="Send"
            busy={send.busy}
            disabled={!canSend}
          />
        )}
        {children}
      </form>
      <FileCatcher onAttach={attach} />
    </>
  );
}
