import { useEffect, useRef } from "preact/hooks";
import { api } from "../api/client.ts";
import type { Attachments } from "../files/chips.tsx";
import type { Conversation } from "./conversation.ts";
import { moveText, unsentText, uploadsOf } from "./unsent.ts";

/** Asks the appliance, since another device may have used the chat. The text goes to the new chat. */
async function discardIfEmpty(chatId: number): Promise<void> {
  if (uploadsOf(chatId).isBusy) {
    return;
  }
  const { messages } = await api.chats.messages(chatId);
  const { files } = await api.files.list(chatId);
  if (messages.length === 0 && files.length === 0 && !uploadsOf(chatId).isBusy) {
    await api.chats.remove(chatId);
    moveText(unsentText(chatId), unsentText());
  }
}

/**
 * The files of an open chat's next message. A chat that held nothing but those, and has lost them
 * again, is discarded when the user leaves it.
 */
export function useAttachments(conversation: Conversation, onDiscarded: () => void): Attachments {
  const { id, chat, history, files } = conversation;
  const uploads = uploadsOf(id);
  const hadAny = useRef(false);
  hadAny.current ||= uploads.list.value.length > 0 || files.unsent.value.length > 0;

  useEffect(() => {
    uploads.destination = files;
    return () => {
      if (uploads.destination === files) {
        uploads.destination = undefined;
      }
      if (hadAny.current && !chat.value?.title && history.messages.value.length === 0) {
        // At worst, an empty chat stays in the list.
        discardIfEmpty(id).then(onDiscarded, () => undefined);
      }
    };
  }, [conversation]);

  return { files, uploads };
}
