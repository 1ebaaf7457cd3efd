import { signal } from "@preact/signals";
import type { ChatFile } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import { askBeforeLeaving } from "../state/leaving.ts";
import { createQueue } from "../state/queue.ts";
import { messageOf } from "../text/format.ts";
import type { ChatFiles } from "./chat-files.ts";

/** A file on its way to the appliance, or one that did not get there. */
export class Upload {
  readonly key = Symbol();
  readonly file: File;
  /** macOS hands out decomposed names, which a model would write back composed. */
  readonly name: string;
  /** Undefined while it waits for its turn. */
  readonly sentBytes = signal<number | undefined>(undefined);
  readonly error = signal("");
  readonly cancellation = new AbortController();

  constructor(file: File) {
    this.file = file;
    this.name = file.name.normalize("NFC");
  }
}

/** A browser offers a folder as a file, and reports a failure to read it as one of the network. */
async function demandReadable(file: File): Promise<void> {
  const reader = file.stream().getReader();
  await reader.read().catch((cause: unknown) => {
    throw new Error("This cannot be read. If it is a folder, attach the files in it.", { cause });
  });
  await reader.cancel();
}

/**
 * One chat's uploads, which go on while another page is shown. They take turns: that keeps their
 * order, and leaves the browser's few connections to the rest of the page.
 */
export class Uploads {
  /** Those that wait, run or have failed. */
  readonly list = signal<Upload[]>([]);
  /** Where stored files go while the chat is open. */
  destination: ChatFiles | undefined;

  readonly #chatId: number;
  readonly #inTurn = createQueue();
  #losses = 0;

  constructor(chatId: number) {
    this.#chatId = chatId;
  }

  get isBusy(): boolean {
    return this.list.value.some(({ error }) => !error.value);
  }

  add(files: File[]): void {
    const added = files.map((file) => new Upload(file));
    this.list.value = [...this.list.value, ...added];
    for (const upload of added) {
      void this.#inTurn(() => this.#run(upload));
    }
  }

  /** Cancels it, or dismisses its failure. */
  remove(upload: Upload): void {
    upload.cancellation.abort();
    this.#unlist(upload);
  }

  retry(upload: Upload): void {
    this.remove(upload);
    this.add([upload.file]);
  }

  dismissFailures(): void {
    this.list.value = this.list.value.filter(({ error }) => !error.value);
  }

  cancelAll(): void {
    for (const upload of this.list.value) {
      this.remove(upload);
    }
  }

  /** Waits until none is under way, and tells whether all of those were stored. */
  async finish(): Promise<boolean> {
    const losses = this.#losses;
    while (this.isBusy) {
      await this.#inTurn(async () => undefined);
    }
    return this.#losses === losses;
  }

  #unlist(upload: Upload): void {
    this.list.value = this.list.value.filter((other) => other !== upload);
  }

  async #run(upload: Upload): Promise<void> {
    if (upload.cancellation.signal.aborted) {
      return;
    }
    const allowLeaving = askBeforeLeaving();
    try {
      const stored = await this.#store(upload);
      await this.destination?.add(stored);
      this.#unlist(upload);
    } catch (failure) {
      this.#losses += 1;
      upload.error.value = messageOf(failure);
      // The appliance may have had all of the file, and the next message would then take it.
      void this.destination?.refresh();
    } finally {
      allowLeaving();
    }
  }

  async #store({ file, name, sentBytes, cancellation }: Upload): Promise<ChatFile> {
    function onProgress(bytes: number) {
      sentBytes.value = bytes;
    }
    onProgress(0);
    await demandReadable(file);
    return api.files.upload(this.#chatId, name, { file, onProgress, signal: cancellation.signal });
  }
}
