import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ChatFile } from "../api/chat-types.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { Paged } from "../parts/paged.tsx";
import { useAction } from "../state/action.ts";
import { formatBytes } from "../text/format.ts";
import type { ChatFiles } from "./chat-files.ts";
import { FileName } from "./file-name.tsx";
import { FileTile } from "./file-tile.tsx";
import { describeType } from "./kinds.ts";
import type { Upload, Uploads } from "./uploads.ts";

interface ChipProps {
  name: string;
  tile: ComponentChildren;
  /** Gives way to an `error`. */
  details: ComponentChildren;
  error: string;
  isUploading?: boolean;
  /** The buttons. */
  children: ComponentChildren;
}

function Chip({ name, tile, details, error, isUploading, children }: ChipProps) {
  const element = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isUploading || error) {
      element.current?.scrollIntoView({ block: "nearest" });
    }
  }, [isUploading, error]);
  return (
    <li ref={element} class={error ? "chip file-bar failed" : "chip file-bar"}>
      {tile}
      <div class="file-text">
        <p class="one-line" title={name}>
          <FileName name={name} />
        </p>
        {error ? (
          <p class="problem" role="alert">
            {error}
          </p>
        ) : (
          details
        )}
      </div>
      {children}
    </li>
  );
}

function StoredChip({ files, file }: { files: ChatFiles; file: ChatFile }) {
  const remove = useAction(() => files.remove(file));
  const tile = <FileTile file={file} url={files.urlOf(file)} />;
  const details = (
    <p class="muted one-line">
      {describeType(file)} · {formatBytes(file.size)}
    </p>
  );
  const label = `Remove ${file.name}`;
  return (
    <Chip name={file.name} tile={tile} details={details} error={remove.error}>
      <Button kind="quiet" icon="close" label={label} busy={remove.busy} onClick={remove.run} />
    </Chip>
  );
}

function UploadProgress({ upload: { file, name, sentBytes } }: { upload: Upload }) {
  const sent = sentBytes.value;
  const size = formatBytes(file.size);
  if (sent === undefined) {
    return <p class="muted one-line">Waiting · {size}</p>;
  }
  return (
    <>
      <p class="muted one-line">
        {Math.floor((100 * sent) / (file.size || 1))}% of {size}
      </p>
      <progress aria-label={`Upload of ${name}`} value={sent} max={file.size || 1} />
    </>
  );
}

function UploadChip({ uploads, upload }: { uploads: Uploads; upload: Upload }) {
  const error = upload.error.value;
  const { name } = upload;
  const tile = (
    <span class="tile">
      <Icon name={error ? "alert" : "upload"} />
    </span>
  );
  return (
    <Chip
      name={name}
      tile={tile}
      details={<UploadProgress upload={upload} />}
      error={error}
      isUploading={upload.sentBytes.value !== undefined}
    >
      {error && (
        <Button
          kind="quiet"
          icon="reconnect"
          label={`Retry ${name}`}
          onClick={() => uploads.retry(upload)}
        />
      )}
      <Button
        kind="quiet"
        icon="close"
        label={`${error ? "Dismiss" : "Cancel"} ${name}`}
        onClick={() => uploads.remove(upload)}
      />
    </Chip>
  );
}

export interface Attachments {
  files: ChatFiles;
  uploads: Uploads;
}

/** The files of the message being written. An upload keeps its place once it is stored. */
export function Chips({ files, uploads }: Attachments) {
  if (files.unsent.value.length + uploads.list.value.length === 0) {
    return null;
  }
  return (
    <div class="chips">
      <Paged items={files.unsent.value}>
        {(shown) => (
          <ul aria-label="Files to send">
            {shown.map((file) => (
              <StoredChip key={file.id} files={files} file={file} />
            ))}
            {uploads.list.value.map((upload) => (
              <UploadChip key={upload.key} uploads={uploads} upload={upload} />
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}
