import { batch, signal } from "@preact/signals";
import type { Message, MessagePage, UserMessage } from "../api/chat-types.ts";
import { api } from "../api/client.ts";

const mostPerRequest = 200;

export function isQuestion(message: Message): message is UserMessage {
  return message.role === "user";
}

function contentOf(message: Message): string {
  return message.role === "tool" ? JSON.stringify(message.content) : "";
}

/** The newest of a chat's stored messages, oldest first and without gaps. */
export class History {
  readonly messages = signal<Message[]>([]);
  readonly hasOlder = signal(false);
  readonly #chatId: number;

  constructor(chatId: number) {
    this.#chatId = chatId;
  }

  /** Reads the newest messages again. Older ones stay, if they still join up with those. */
  async refresh(signal: AbortSignal): Promise<void> {
    const page = await this.#read();
    signal.throwIfAborted();
    const [first] = page.messages;
    const held = this.messages.value;
    const joint = held.findIndex(({ id, time }) => id === first?.id && time === first.time);
    if (joint > 0) {
      this.messages.value = [...held.slice(0, joint), ...page.messages];
    } else {
      this.#set(page.messages, page.hasMore);
    }
  }

  async loadOlder(): Promise<void> {
    const before = this.messages.value[0]?.id;
    const page = await this.#read(before);
    if (this.messages.value[0]?.id === before) {
      this.#set([...page.messages, ...this.messages.value], page.hasMore);
    }
  }

  async loadBackTo(messageId: number): Promise<void> {
    while (this.hasOlder.value && (this.messages.value[0]?.id ?? 0) > messageId) {
      await this.loadOlder();
    }
  }

  /** Reads some of the held calls again in one request, and takes those whose content has changed. */
  async rereadResults(calls: Message[]): Promise<void> {
    const [first, last] = [calls[0], calls.at(-1)];
    if (!first || !last) {
      return;
    }
    const span = this.messages.value.filter(({ id }) => id >= first.id && id <= last.id);
    const limit = Math.min(span.length, mostPerRequest);
    const { messages } = await api.chats.messages(this.#chatId, last.id + 1, limit);
    for (const message of messages) {
      const held = this.messages.value.find(({ id }) => id === message.id);
      // A running call is left to its events, which may be newer than this answer.
      if (held && message.state !== "calling" && contentOf(held) !== contentOf(message)) {
        this.put(message);
      }
    }
  }

  /** Adds a message, or replaces the one with its id. */
  put(message: Message): void {
    const others = this.messages.value.filter(({ id }) => id !== message.id);
    this.messages.value = [...others, message].sort((a, b) => a.id - b.id);
  }

  discardFrom(messageId: number): void {
    this.messages.value = this.messages.value.filter(({ id }) => id < messageId);
  }

  #set(messages: Message[], hasOlder: boolean): void {
    batch(() => {
      this.messages.value = messages;
      this.hasOlder.value = hasOlder;
    });
  }

  /** Whole turns only: a turn is followed and repeated from its question. */
  async #read(before?: number): Promise<MessagePage> {
    let { messages, hasMore } = await api.chats.messages(this.#chatId, before);
    while (hasMore && !messages.some(isQuestion)) {
      const older = await api.chats.messages(this.#chatId, messages[0]?.id);
      messages = [...older.messages, ...messages];
      hasMore = older.hasMore;
    }
    return {
      messages: hasMore ? messages.slice(messages.findIndex(isQuestion)) : messages,
      hasMore,
    };
  }
}
