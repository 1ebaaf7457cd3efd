import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { FileFacts } from "../api/chat-types.ts";
import { Button, LinkButton } from "../parts/button.tsx";
import { Media } from "../parts/media.tsx";
import { Badge } from "../parts/notice.tsx";
import { formatBytes } from "../text/format.ts";
import type { ChatFiles } from "./chat-files.ts";
import { FileName } from "./file-name.tsx";
import { FileTile } from "./file-tile.tsx";
import { describeType, isLightPicture, kindOf } from "./kinds.ts";
import { TextPreview } from "./text-preview.tsx";

interface FileProps {
  files: ChatFiles;
  file: FileFacts;
}

function Preview({ files, file }: FileProps) {
  const kind = kindOf(file);
  if (kind === "file") {
    return null;
  }
  if (kind === "text") {
    return <TextPreview chatId={files.chatId} file={file} />;
  }
  return <Media kind={kind} source={files.urlOf(file)} label={file.name} />;
}

interface CardProps extends FileProps {
  /** A line under the type and size. */
  note?: string;
  /** Pictures and players wait to be asked for, as text always does. */
  startsFolded?: boolean;
  /** More buttons. */
  children?: ComponentChildren;
}

/** A chat's file, wherever it is shown. */
export function FileCard({ files, file, note, startsFolded, children }: CardProps) {
  const kind = kindOf(file);
  const showsUnasked = isLightPicture(file) || kind === "audio" || kind === "video";
  const isUnfolded = useSignal(showsUnasked && !startsFolded);
  const isDeleted = files.isDeleted(file);
  const hasPreview = kind !== "file" && file.size > 0 && !isDeleted;
  const showsPreview = hasPreview && isUnfolded.value;
  const { name } = file;
  const url = files.urlOf(file);

  function toggle() {
    isUnfolded.value = !isUnfolded.value;
  }

  return (
    <figure class={isDeleted ? "file-card deleted" : "file-card"} aria-label={name}>
      <div class="file-bar">
        <FileTile file={file} url={hasPreview && !showsPreview ? url : undefined} />
        <div class="file-text">
          <p>
            <FileName name={name} />
          </p>
          <p class="muted" title={file.mimeType}>
            {describeType(file)} · <span class="unbroken">{formatBytes(file.size)}</span>
          </p>
        </div>
        {hasPreview && (
          <Button
            kind="quiet"
            icon="preview"
            label={`Preview ${name}`}
            expanded={showsPreview}
            onClick={toggle}
          />
        )}
        {isDeleted ? (
          <Badge>Deleted</Badge>
        ) : (
          <LinkButton
            kind="quiet"
            icon="download"
            label={`Download ${name}`}
            href={url}
            download={name}
          />
        )}
        {children}
      </div>
      <p class="file-note muted">{note}</p>
      {showsPreview && <Preview files={files} file={file} />}
    </figure>
  );
}
