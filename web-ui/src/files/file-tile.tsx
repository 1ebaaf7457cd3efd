import { useSignal } from "@preact/signals";
import type { FileFacts } from "../api/chat-types.ts";
import { Icon } from "../parts/icon.tsx";
import { isLightPicture, kindOf } from "./kinds.ts";

/** The icon of a file's kind or, given its `url`, a picture's thumbnail. */
export function FileTile({ file, url }: { file: FileFacts; url?: string }) {
  const isBroken = useSignal(false);
  function onError() {
    isBroken.value = true;
  }
  return (
    <span class="tile">
      {url && isLightPicture(file) && !isBroken.value ? (
        <img src={url} alt="" loading="lazy" onError={onError} />
      ) : (
        <Icon name={kindOf(file)} />
      )}
    </span>
  );
}
