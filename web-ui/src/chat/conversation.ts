import { batch, signal } from "@preact/signals";
import type { Chat, ChatEvent, ChatInput } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import { ChatFiles } from "../files/chat-files.ts";
import { livePollMs } from "../state/query.ts";
import { createQueue } from "../state/queue.ts";
import { repeat } from "../state/repeat.ts";
import { messageOf } from "../text/format.ts";
import { History, isQuestion } from "./history.ts";
import { watchLateFiles } from "./late-files.ts";
import { LiveTurn } from "./live-turn.ts";

/**
 * The page's copy of one chat. Turns run on the appliance, so it only follows them: one that this
 * tab started, one that was running before a reload, or one from another device.
 */
export class Conversation {
  readonly id: number;
  /** Undefined until it and its messages have been read. */
  readonly chat = signal<Chat | undefined>(undefined);
  readonly isRunning = signal(false);
  /** Why the copy may be out of date, or "". */
  readonly error = signal("");
  readonly history: History;
  readonly files: ChatFiles;
  readonly live = new LiveTurn();

  /** The chat's `updatedAt` when the history was last read. Following a turn unsets it. */
  #readAt: number | undefined;
  /** Undefined unless it is open. */
  #stopWatching: (() => void) | undefined;
  #stopsOfFiles: (() => void)[] = [];
  readonly #inTurn = createQueue();
  #unsaved = 0;
  #saves = 0;

  /** A chat that was `justMade` has no messages, and can be shown without waiting for them. */
  constructor(id: number, justMade?: Chat) {
    this.id = id;
    this.chat.value = justMade;
    this.history = new History(id);
    this.files = new ChatFiles(id, this.history.messages);
  }

  /** Keeps the copy current until `close`. */
  open(): void {
    this.#watch(false);
    this.#stopsOfFiles = [this.files.watch(), watchLateFiles(this.history)];
  }

  close(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
    for (const stop of this.#stopsOfFiles) {
      stop();
    }
  }

  /** Starts a turn. `replaces` names a question, which is discarded with all that follows it. */
  async send(text: string, replaces?: number): Promise<void> {
    const { message } = await this.#inTurn(() => api.chats.send(this.id, text, replaces));
    batch(() => {
      this.history.discardFrom(replaces ?? message.id);
      this.history.put(message);
      this.isRunning.value = true;
    });
    if (this.#stopWatching) {
      void this.files.refresh();
      // The first message gives a chat its title, which then has to be read.
      this.#watch(this.chat.value?.title !== "");
    }
  }

  /** Shows at once. Changes are saved in turn, and before the next message is sent. */
  async change(input: Partial<ChatInput>): Promise<void> {
    const before = this.chat.value;
    this.chat.value = before && { ...before, ...input };
    this.#unsaved += 1;
    let outcome = before;
    try {
      outcome = await this.#inTurn(() => api.chats.change(this.id, input));
    } finally {
      this.#unsaved -= 1;
      this.#saves += 1;
      this.#adopt(outcome);
    }
  }

  #adopt(chat: Chat | undefined): void {
    if (this.#unsaved === 0) {
      this.chat.value = chat;
    }
  }

  #watch(skipsCatchingUp: boolean): void {
    this.#stopWatching?.();
    let isKnownToRun = skipsCatchingUp;
    this.#stopWatching = repeat(async (signal) => {
      try {
        if (isKnownToRun || (await this.#catchUp(signal))) {
          await this.#follow(signal);
        }
      } catch (failure) {
        if (!signal.aborted) {
          this.error.value = messageOf(failure);
        }
      }
      isKnownToRun = false;
    }, livePollMs);
  }

  /** Reads what has changed, and tells whether a turn is running. */
  async #catchUp(signal: AbortSignal): Promise<boolean> {
    const saves = this.#saves;
    const chat = await api.chats.get(this.id);
    const hasChanged = chat.isRunning || chat.updatedAt !== this.#readAt;
    if (hasChanged) {
      await this.history.refresh(signal);
    }
    signal.throwIfAborted();
    if (hasChanged || this.files.error.value) {
      void this.files.refresh();
    }
    this.#readAt = chat.updatedAt;
    batch(() => {
      if (saves === this.#saves) {
        this.#adopt(chat);
      }
      this.#setRunning(chat.isRunning);
      this.error.value = "";
    });
    return chat.isRunning;
  }

  #setRunning(isRunning: boolean): void {
    this.isRunning.value = isRunning;
    if (!isRunning) {
      this.live.clear();
    }
  }

  async #follow(signal: AbortSignal): Promise<void> {
    this.#readAt = undefined;
    this.live.clear();
    // The messages of calls change in place, so all of the turn is asked for again.
    const after = this.history.messages.value.findLast(isQuestion)?.id ?? 0;
    for await (const event of api.chats.events(this.id, after, signal)) {
      signal.throwIfAborted();
      batch(() => this.#apply(event));
    }
  }

  #apply({ name, data }: ChatEvent): void {
    switch (name) {
      case "message":
        this.history.put(data);
        if (data.role === "assistant") {
          this.live.clearDraft();
        }
        break;
      case "draft":
        this.live.extendDraft(data);
        break;
      case "call":
        this.live.putCall(data);
        break;
      case "end":
        this.#adopt(data.chat);
        this.#setRunning(false);
        break;
    }
  }
}
