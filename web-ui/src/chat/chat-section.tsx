import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { readSetup } from "../agents/setup.ts";
import type { Chat } from "../api/chat-types.ts";
import { Loaded } from "../parts/loaded.tsx";
import { useQuery } from "../state/query.ts";
import { ChatList } from "./chat-list.tsx";
import { NewChat } from "./new-chat.tsx";
import { OpenChat } from "./open-chat.tsx";

/** The list of chats beside the one that an address in links.ts names. */
export function ChatSection({ segments }: { segments: string[] }) {
  const id = Number(segments[0]) || undefined;
  const soughtId = Number(segments[1]) || 0;
  const element = useRef<HTMLDivElement>(null);
  const query = useQuery(readSetup, { version: id });
  const changes = useSignal(0);
  const showsList = useSignal(false);
  const made = useRef<Chat | undefined>(undefined);
  const justMade = made.current?.id === id ? made.current : undefined;
  useEffect(() => onMade(undefined), [id]);

  function onMade(chat: Chat | undefined) {
    made.current = chat;
  }

  function onChanged() {
    changes.value += 1;
  }

  function showList(isShown: boolean) {
    if (isShown !== showsList.value) {
      showsList.value = isShown;
      // The pane that had the focus is about to be hidden.
      const toggle = `${isShown ? ".chat-list" : ".chat-frame"} .narrow-only button`;
      requestAnimationFrame(() => element.current?.querySelector<HTMLElement>(toggle)?.focus());
    }
  }

  const onShowList = () => showList(true);
  return (
    <div ref={element} class={showsList.value ? "chat shows-list" : "chat"}>
      <ChatList currentId={id} version={`${id} ${changes.value}`} onLeave={() => showList(false)} />
      <div class="chat-pane">
        <Loaded query={query}>
          {(setup) =>
            id === undefined ? (
              <NewChat setup={setup} onMade={onMade} onShowList={onShowList} />
            ) : (
              <OpenChat key={id} {...{ id, justMade, soughtId, setup, onChanged, onShowList }} />
            )
          }
        </Loaded>
      </div>
    </div>
  );
}
