import type { FileFacts } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import { Loaded } from "../parts/loaded.tsx";
import { Scroller } from "../parts/text-block.tsx";
import { useQuery } from "../state/query.ts";
import { formatBytes } from "../text/format.ts";

const previewBytes = 16 * 1024;

function decode(bytes: Uint8Array): string {
  const byteOrderMarks: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
  const encoding = byteOrderMarks[bytes.subarray(0, 2).join()] ?? "utf-8";
  // As a stream, so that a character that the range cuts in two is left out.
  return new TextDecoder(encoding).decode(bytes, { stream: true });
}

/** The start of a text file that is not empty. */
export function TextPreview({ chatId, file }: { chatId: number; file: FileFacts }) {
  const query = useQuery(() => api.files.readStart(chatId, file.id, previewBytes).then(decode));
  return (
    <Loaded query={query}>
      {(text) => (
        <div class="text-block">
          <Scroller label={`Text of ${file.name}`}>
            <pre>{text}</pre>
          </Scroller>
          {file.size > previewBytes && (
            <p class="more muted">
              These are the first {formatBytes(previewBytes)}. Download the file for the rest.
            </p>
          )}
        </div>
      )}
    </Loaded>
  );
}
