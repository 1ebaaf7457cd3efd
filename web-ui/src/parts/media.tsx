import { useSignal } from "@preact/signals";
import { Notice } from "./notice.tsx";

interface MediaProps {
  kind: "image" | "audio" | "video";
  source: string;
  label: string;
}

/** A picture or a player. */
export function Media({ kind, source, label }: MediaProps) {
  const broken = useSignal(false);
  function onError() {
    broken.value = true;
  }
  if (broken.value) {
    return <Notice tone="warning">The browser cannot read this {kind}.</Notice>;
  }
  if (kind === "image") {
    return <img class="media" src={source} alt={label} onError={onError} />;
  }
  const Player = kind;
  return (
    <Player
      class={kind === "video" ? "media" : undefined}
      src={source}
      aria-label={label}
      preload="metadata"
      controls
      onError={onError}
    />
  );
}
