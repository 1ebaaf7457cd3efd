import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { UserMessage } from "../api/chat-types.ts";
import { FileCard } from "../files/file-card.tsx";
import { Button } from "../parts/button.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { Form } from "../parts/form.tsx";
import { Notice } from "../parts/notice.tsx";
import { Paged } from "../parts/paged.tsx";
import { useAction } from "../state/action.ts";
import { formatCount, formatMoment } from "../text/format.ts";
import { MessageBox } from "./composer.tsx";
import type { Conversation } from "./conversation.ts";

/** What is lost by sending a question again. */
export function discardWarning(laterTurns: number): string {
  const later = formatCount(laterTurns, "later message");
  return `This discards the answer, your ${later} and all replies. What tools did is not undone.`;
}

interface QuestionProps {
  conversation: Conversation;
  message: UserMessage;
  laterTurns: number;
}

function SentFiles({ conversation, message }: QuestionProps) {
  if (message.files.length === 0) {
    return null;
  }
  return (
    <div class="sent-files">
      <Paged items={message.files}>
        {(shown) =>
          shown.map((file) => <FileCard key={file.id} files={conversation.files} file={file} />)
        }
      </Paged>
    </div>
  );
}

function Editor(props: QuestionProps & { onClose: () => void }) {
  const { conversation, message, laterTurns, onClose } = props;
  const text = useSignal(message.text);
  const send = useAction(async () => {
    if (text.value.trim() === "" && message.files.length === 0) {
      throw new Error("Write a message, or cancel.");
    }
    await conversation.send(text.value.trim(), message.id);
    onClose();
  });
  return (
    <Form action={send} submit="Save and send" others={<Button onClick={onClose}>Cancel</Button>}>
      <MessageBox label="Edited message" bind={text} />
      {laterTurns > 0 && <Notice tone="warning">{discardWarning(laterTurns)}</Notice>}
    </Form>
  );
}

/** A message of the user's. */
export function Question(props: QuestionProps) {
  const { text, time } = props.message;
  const element = useRef<HTMLElement>(null);
  const isEditing = useSignal(false);

  function edit() {
    isEditing.value = true;
  }

  function stopEditing() {
    isEditing.value = false;
    element.current?.focus({ preventScroll: true });
  }

  return (
    <article ref={element} class="question" aria-label="Your message" tabIndex={-1}>
      <SentFiles {...props} />
      {isEditing.value ? (
        <Editor {...props} onClose={stopEditing} />
      ) : (
        <>
          <p class="bubble as-typed" dir="auto">
            {text}
          </p>
          <div class="message-actions">
            <span>{formatMoment(time)}</span>
            {text && <CopyButton label="Copy message" text={text} />}
            <Button
              kind="quiet"
              icon="edit"
              label="Edit message"
              disabled={props.conversation.isRunning.value}
              onClick={edit}
            />
          </div>
        </>
      )}
    </article>
  );
}
