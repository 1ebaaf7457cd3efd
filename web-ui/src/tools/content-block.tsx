import { useMemo } from "preact/hooks";
import { Media } from "../parts/media.tsx";
import { TextBlock } from "../parts/text-block.tsx";
import { shorten } from "../text/format.ts";
import { formatJson, indentJson } from "../text/json.ts";
import { asRecord, asText } from "../text/shape.ts";

export function JsonBlock({ label, value }: { label: string; value: unknown }) {
  const text = useMemo(() => formatJson(value), [value]);
  return <TextBlock label={label} text={text} />;
}

/** Like `JsonBlock`, for JSON that is still text. */
export function JsonText({ label, text }: { label: string; text: string }) {
  const indented = useMemo(() => indentJson(text), [text]);
  return <TextBlock label={label} text={indented} />;
}

/** One item of a result's content. Whatever is not recognised shows as JSON. */
export function ContentBlock({ block }: { block: unknown }) {
  const { type, resource } = asRecord(block);
  const { text, uri, mimeType, data, blob } = asRecord(type === "resource" ? resource : block);

  if (typeof text === "string") {
    return <TextBlock label={shorten(asText(uri), 100) || "Text"} text={text} />;
  }
  const [, kind, subtype] = /^(image|audio)\/([\w.+-]+)(?:;|$)/.exec(asText(mimeType)) ?? [];
  const base64 = asText(data ?? blob);
  if ((kind === "image" || kind === "audio") && subtype && base64) {
    const source = `data:${kind}/${subtype};base64,${base64}`;
    return <Media kind={kind} source={source} label="What the tool returned" />;
  }
  return <JsonBlock label={type === "resource_link" ? "Link" : "Other content"} value={block} />;
}
