import type { Block } from "../api/chat-types.ts";
import type { ChatFiles } from "../files/chat-files.ts";
import { FileCard } from "../files/file-card.tsx";
import { Icon } from "../parts/icon.tsx";
import { OutsideLink } from "../parts/outside-link.tsx";
import { TextBlock } from "../parts/text-block.tsx";
import { shorten } from "../text/format.ts";

/** With a file, these blocks are nothing but that file. */
const fileTypes = new Set(["file", "image", "audio", "resource_link"]);

/** Whatever a block says of itself, such as the address of a resource. */
function Reference({ block: { type, name, uri, description, mimeType } }: { block: Block }) {
  const details = [name && uri, mimeType, description].filter(Boolean).join(" · ");
  return (
    <div class="attachment">
      <Icon name={uri ? "link" : "info"} />
      <div>
        <OutsideLink address={uri}>
          {shorten(name || uri || `Content of type “${type}”`, 200)}
        </OutsideLink>
        <p class="muted">{shorten(details, 1000)}</p>
      </div>
    </div>
  );
}

/** One item of a stored result. Its bytes, unlike those of a tried call, are a chat file. */
export function ResultBlock({ files, block }: { files: ChatFiles; block: Block }) {
  const { type, text, description, file, isLate } = block;
  const note = isLate ? "Arrived after the call had ended" : shorten(description, 1000);
  const card = file && <FileCard key={file.id} files={files} file={file} note={note} />;
  if (card && fileTypes.has(type)) {
    return card;
  }
  return (
    <>
      {type !== "text" && <Reference block={block} />}
      {text && <TextBlock label={file ? "Start of the text" : "Text"} text={text} />}
      {card}
    </>
  );
}
