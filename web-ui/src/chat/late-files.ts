import type { Message } from "../api/chat-types.ts";
import { repeat } from "../state/repeat.ts";
import type { History } from "./history.ts";

const pollMs = 4000;
/** For this long after a call has timed out or started a job, its server may write files. */
const graceMs = 15 * 60 * 1000;

function awaitsFilesAfter(time: number, message: Message): boolean {
  return (
    message.role === "tool" &&
    message.awaitsFiles &&
    message.time + message.durationMs + graceMs > time
  );
}

/** Reads again the calls that may still get files, since no event tells of one. Returns its stop. */
export function watchLateFiles(history: History): () => void {
  // A tab that was hidden until after the grace has to look once more.
  let readAt = Date.now();
  return repeat(async () => {
    const startedAt = Date.now();
    const awaiting = history.messages.value.filter((each) => awaitsFilesAfter(readAt, each));
    try {
      await history.rereadResults(awaiting);
      readAt = startedAt;
    } catch {
      // The conversation's own reads report an outage, and the next round tries again.
    }
  }, pollMs);
}
