import { useSignal } from "@preact/signals";
import type { Setup } from "../agents/setup.ts";
import type { Chat, ChatChoices } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import { LinkButton } from "../parts/button.tsx";
import { Empty } from "../parts/card.tsx";
import { Failure } from "../parts/notice.tsx";
import { links as providerLinks } from "../providers/links.ts";
import { useAction } from "../state/action.ts";
import { ChatFrame } from "./chat-frame.tsx";
import { Composer } from "./composer.tsx";
import { links } from "./links.ts";
import { Pickers } from "./pickers.tsx";
import { moveText, unsentText, uploadsOf } from "./unsent.ts";

function NoModel({ providers: [first] }: Pick<Setup, "providers">) {
  const action = (
    <LinkButton
      kind="primary"
      href={first ? providerLinks.provider(first.name) : providerLinks.add}
    >
      {first ? "Choose a model" : "Add a provider"}
    </LinkButton>
  );
  return (
    <Empty icon="model" title="Chat needs a model" action={action}>
      Use one from OpenAI, Anthropic, Gemini or another service, or one that runs in your office.
    </Empty>
  );
}

interface NewChatProps {
  setup: Setup;
  /** A chat was made to hold files, and is about to be opened. */
  onMade: (chat: Chat) => void;
  onShowList: () => void;
}

function FirstMessage({ setup, onMade }: NewChatProps) {
  const choices = useSignal<ChatChoices>({
    agent: setup.agents.find((agent) => agent.isDefault)?.name ?? null,
    provider: null,
    model: "",
    mode: "automatic",
    servers: [],
  });

  function choose(changes: Partial<ChatChoices>) {
    choices.value = { ...choices.value, ...changes };
  }

  async function start(text: string) {
    const { id } = await api.chats.add(choices.value);
    try {
      await api.chats.send(id, text);
    } catch (failure) {
      // The text stays in the composer, and trying again should not pile up empty chats.
      await api.chats.remove(id).catch(() => undefined);
      throw failure;
    }
    location.hash = links.chat(id);
  }

  const attach = useAction(async (files: File[]) => {
    const chat = await api.chats.add(choices.value);
    uploadsOf(chat.id).add(files);
    moveText(unsentText(), unsentText(chat.id));
    onMade(chat);
    location.replace(links.chat(chat.id));
  });

  return (
    <>
      <Empty icon="chat" title="What are you working on?">
        {setup.servers.some((server) => server.isActive)
          ? "The agent can use the tools of your servers, and shows each call that it makes."
          : "Ask anything. Add a server, and the agent can use its tools too."}
      </Empty>
      <Failure message={attach.error} />
      <Composer text={unsentText()} onAttach={attach.run} onSend={start}>
        <Pickers setup={setup} choices={choices.value} onChange={choose} />
      </Composer>
    </>
  );
}

/** A chat exists only from its first message or file on. */
export function NewChat(props: NewChatProps) {
  const { setup, onShowList } = props;
  const hasModel = setup.providers.some(({ models }) => models.length > 0);
  return (
    <ChatFrame title="New chat" onShowList={onShowList}>
      <div class="chat-column chat-start">
        {hasModel ? <FirstMessage {...props} /> : <NoModel providers={setup.providers} />}
      </div>
    </ChatFrame>
  );
}
