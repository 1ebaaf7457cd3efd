import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { ChatFile, FileFacts, Message } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import { createQueue } from "../state/queue.ts";
import { messageOf } from "../text/format.ts";

function filesOf(message: Message): FileFacts[] {
  if (message.role === "tool") {
    return message.content.flatMap(({ file }) => file ?? []);
  }
  return message.role === "user" ? message.files : [];
}

/** The page's copy of one chat's list of files. */
export class ChatFiles {
  readonly chatId: number;
  /** Oldest first. Undefined until it has been read. */
  readonly list = signal<ChatFile[] | undefined>(undefined);
  /** Why the list may be out of date, or "". */
  readonly error = signal("");
  /** The uploads that the next message will take. */
  readonly unsent: ReadonlySignal<ChatFile[]>;

  readonly #namedIds: ReadonlySignal<Set<number>>;
  readonly #deletedIds = signal(new Set<number>());
  /** Changes wait for reads, so that no older list undoes them. */
  readonly #inTurn = createQueue();
  #nextRead: Promise<void> | undefined;

  constructor(chatId: number, messages: ReadonlySignal<Message[]>) {
    this.chatId = chatId;
    this.#namedIds = computed(() => new Set(messages.value.flatMap(filesOf).map(({ id }) => id)));
    this.unsent = computed(() => {
      const loose = this.list.value?.filter((file) => file.messageId === null) ?? [];
      return loose.filter(({ id, source }) => source === "user" && !this.#namedIds.value.has(id));
    });
  }

  /**
   * Reads the list whenever a message names a file that it lacks, and when the user comes back from
   * another tab, where they may have attached one. Returns its stop.
   */
  watch(): () => void {
    const onFocus = () => void this.refresh();
    addEventListener("focus", onFocus);
    const unsubscribe = this.#namedIds.subscribe((namedIds) => {
      const listedIds = new Set(this.list.peek()?.map(({ id }) => id));
      if ([...namedIds].some((id) => !listedIds.has(id) && !this.#deletedIds.peek().has(id))) {
        void this.refresh();
      }
    });
    return () => {
      unsubscribe();
      removeEventListener("focus", onFocus);
    };
  }

  isDeleted({ id }: FileFacts): boolean {
    return this.#deletedIds.value.has(id);
  }

  urlOf({ id }: FileFacts): string {
    return api.files.url(this.chatId, id);
  }

  /** Never rejects. */
  refresh(): Promise<void> {
    this.#nextRead ??= this.#inTurn(async () => {
      this.#nextRead = undefined;
      // A file that a message names only later may be newer than the answer, and not deleted.
      const namedIds = this.#namedIds.peek();
      try {
        const { files } = await api.files.list(this.chatId);
        const listedIds = new Set(files.map(({ id }) => id));
        batch(() => {
          this.list.value = files;
          this.#deletedIds.value = new Set([...namedIds].filter((id) => !listedIds.has(id)));
          this.error.value = "";
        });
      } catch (failure) {
        this.error.value = messageOf(failure);
      }
    });
    return this.#nextRead;
  }

  /** Takes in a file that has just been uploaded. */
  add(file: ChatFile): Promise<void> {
    return this.#inTurn(async () => {
      this.list.value = [...this.#without(file), file];
    });
  }

  async remove(file: FileFacts): Promise<void> {
    try {
      await api.files.remove(this.chatId, file.id);
    } catch (failure) {
      // It may have been deleted from elsewhere.
      void this.refresh();
      throw failure;
    }
    await this.#inTurn(async () => {
      this.list.value = this.#without(file);
      this.#deletedIds.value = new Set(this.#deletedIds.value).add(file.id);
    });
  }

  #without(file: FileFacts): ChatFile[] {
    return this.list.value?.filter(({ id }) => id !== file.id) ?? [];
  }
}
