import type { FileFacts } from "../api/chat-types.ts";

/** How a file can be previewed. A "file" cannot. */
export type FileKind = "image" | "audio" | "video" | "text" | "file";

/** Only the types that Patchbay serves inline are media. Any other, such as SVG, is not. */
export function kindOf({ mimeType, isText }: FileFacts): FileKind {
  if (/^image\/(png|jpeg|gif|webp)\b/i.test(mimeType)) {
    return "image";
  }
  if (/^audio\//i.test(mimeType)) {
    return "audio";
  }
  if (/^video\/(mp4|webm)\b/i.test(mimeType)) {
    return "video";
  }
  return isText ? "text" : "file";
}

/** "PNG image", "CSV text", "PDF file". */
export function describeType(file: FileFacts): string {
  const kind = kindOf(file);
  const extension = /.\.([a-z\d]{1,8})$/i.exec(file.name)?.[1]?.toUpperCase();
  if (extension && extension !== "TXT") {
    return `${extension} ${kind}`;
  }
  return kind.charAt(0).toUpperCase() + kind.slice(1);
}

/** A picture is fetched and decoded whole, so a larger one is shown only when asked for. */
const mostUnaskedPictureBytes = 16 * 1024 * 1024;

export function isLightPicture(file: FileFacts): boolean {
  return kindOf(file) === "image" && file.size <= mostUnaskedPictureBytes;
}
