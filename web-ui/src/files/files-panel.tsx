import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { ChatFile } from "../api/chat-types.ts";
import { Empty } from "../parts/card.tsx";
import { ConfirmButton, Dialog } from "../parts/dialog.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { Paged } from "../parts/paged.tsx";
import { NoMatch, SearchBox } from "../parts/search-box.tsx";
import { formatBytes, formatCount, formatMoment } from "../text/format.ts";
import { matching } from "../text/search.ts";
import type { ChatFiles } from "./chat-files.ts";
import { FileCard } from "./file-card.tsx";
import { FileName } from "./file-name.tsx";

function originOf({ source, messageId }: ChatFile): string {
  if (source === "tool") {
    return "From a tool";
  }
  return messageId === null ? "Not sent yet" : "From you";
}

function Entry({ files, file }: { files: ChatFiles; file: ChatFile }) {
  const note = `${originOf(file)} · ${formatMoment(file.time)}`;
  return (
    <li>
      <FileCard files={files} file={file} note={note} startsFolded>
        <ConfirmButton
          verb="Delete"
          label={`Delete ${file.name}`}
          icon="remove"
          question="Delete this file?"
          onConfirm={() => files.remove(file)}
          compact
        >
          “<FileName name={file.name} />” is deleted for good. Messages keep its name, but the model
          and tools can no longer read it.
        </ConfirmButton>
      </FileCard>
    </li>
  );
}

function FileList({ files, list }: { files: ChatFiles; list: ChatFile[] }) {
  const search = useSignal("");
  const matches = useMemo(
    () => matching(list, search.value, ({ name }) => name).toReversed(),
    [list, search.value],
  );
  const bytes = matches.reduce((sum, { size }) => sum + size, 0);
  return (
    <>
      <div class="toolbar">
        <SearchBox label="Search files" bind={search} />
        <span class="muted" role="status">
          {formatCount(matches.length, "file")} · {formatBytes(bytes)}
        </span>
      </div>
      {matches.length === 0 ? (
        <NoMatch noun="file" />
      ) : (
        <Paged key={search.value} items={matches}>
          {(shown) => (
            <ul class="file-rows" aria-label="Files">
              {shown.map((file) => (
                <Entry key={file.id} files={files} file={file} />
              ))}
            </ul>
          )}
        </Paged>
      )}
    </>
  );
}

/** All files of a chat, newest first. */
export function FilesPanel({ files, onClose }: { files: ChatFiles; onClose: () => void }) {
  const reload = () => files.refresh();
  useEffect(() => void reload(), [files]);
  return (
    <Dialog title="Files in this chat" kind="wide" onClose={onClose}>
      <Loaded query={{ data: files.list.value, error: files.error.value, reload }}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon="attach" title="No files yet">
              Attach a file to a message, or drop one on the chat. What tools make is kept here too.
            </Empty>
          ) : (
            <FileList files={files} list={list} />
          )
        }
      </Loaded>
    </Dialog>
  );
}
