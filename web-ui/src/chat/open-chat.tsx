import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Setup } from "../agents/setup.ts";
import type { Chat, ChatChoices } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import { Waiting } from "../parts/loaded.tsx";
import { Failure } from "../parts/notice.tsx";
import { messageOf } from "../text/format.ts";
import { useAttachments } from "./attachments.ts";
import { ChatActions, titleOf } from "./chat-actions.tsx";
import { ChatFrame } from "./chat-frame.tsx";
import { Composer } from "./composer.tsx";
import { Conversation } from "./conversation.ts";
import { Pickers } from "./pickers.tsx";
import { Transcript } from "./transcript.tsx";
import { unsentText } from "./unsent.ts";

interface OpenChatProps {
  id: number;
  justMade?: Chat;
  soughtId: number;
  setup: Setup;
  /** Something has changed that the list of chats shows. */
  onChanged: () => void;
  onShowList: () => void;
}

export function OpenChat({ id, justMade, soughtId, setup, onChanged, onShowList }: OpenChatProps) {
  const conversation = useMemo(() => new Conversation(id, justMade), [id]);
  const attachments = useAttachments(conversation, onChanged);
  const choiceError = useSignal("");
  const chat = conversation.chat.value;
  const isRunning = conversation.isRunning.value;

  useEffect(() => {
    conversation.open();
    return () => conversation.close();
  }, [conversation]);
  useEffect(onChanged, [isRunning]);

  // Not an action: those ignore a second change while the first is being saved.
  function choose(changes: Partial<ChatChoices>) {
    choiceError.value = "";
    conversation.change(changes).catch((failure: unknown) => {
      choiceError.value = messageOf(failure);
    });
  }

  async function rename(title: string) {
    await conversation.change({ title });
    onChanged();
  }

  if (chat === undefined) {
    const error = conversation.error.value;
    return (
      <ChatFrame title="Chat" onShowList={onShowList}>
        <div class="chat-column">
          {error ? <Failure message={error} /> : <Waiting>Loading…</Waiting>}
        </div>
      </ChatFrame>
    );
  }
  return (
    <ChatFrame
      title={titleOf(chat)}
      actions={<ChatActions chat={chat} files={conversation.files} onRename={rename} />}
      onShowList={onShowList}
    >
      <Transcript
        conversation={conversation}
        contextStart={chat.contextStart}
        soughtId={soughtId}
      />
      <div class="chat-column chat-foot">
        <Failure
          message={conversation.error.value || conversation.files.error.value || choiceError.value}
        />
        <Composer
          text={unsentText(id)}
          attachments={attachments}
          onAttach={(files) => attachments.uploads.add(files)}
          onSend={(text) => conversation.send(text)}
          onStop={isRunning ? () => api.chats.stop(id) : undefined}
        >
          <Pickers setup={setup} choices={chat} onChange={choose} />
        </Composer>
      </div>
    </ChatFrame>
  );
}
