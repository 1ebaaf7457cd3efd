// What was typed or attached and not sent outlasts a look at another chat or page.
import { type Signal, signal } from "@preact/signals";
import { session } from "../api/request.ts";
import { Uploads } from "../files/uploads.ts";

const texts = new Map<string, Signal<string>>();
const uploads = new Map<string, Uploads>();

function kept<T>(store: Map<string, T>, chatId: number | undefined, create: () => T): T {
  const key = `${chatId} ${session.peek()?.user?.name}`;
  const value = store.get(key) ?? create();
  store.set(key, value);
  return value;
}

/** Without an id, that of the new chat. */
export function unsentText(chatId?: number): Signal<string> {
  return kept(texts, chatId, () => signal(""));
}

export function uploadsOf(chatId: number): Uploads {
  return kept(uploads, chatId, () => new Uploads(chatId));
}

export function moveText(from: Signal<string>, to: Signal<string>): void {
  to.value += from.value;
  from.value = "";
}
