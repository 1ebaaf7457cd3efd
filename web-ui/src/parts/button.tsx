import type { ComponentChildren } from "preact";
import { Icon, type IconName, Spinner } from "./icon.tsx";

export interface Look {
  kind?: "plain" | "primary" | "danger" | "quiet";
  icon?: IconName;
  /** The accessible name, where the visible text is missing or does not say enough. */
  label?: string;
  children?: ComponentChildren;
}

interface ButtonProps extends Look {
  type?: "button" | "submit";
  busy?: boolean;
  disabled?: boolean;
  /** For a button that folds and unfolds something. */
  expanded?: boolean;
  onClick?: () => void;
}

/** A busy or disabled button ignores clicks but keeps the keyboard focus. */
export function Button(props: ButtonProps) {
  const { kind = "plain", type = "button", icon, label, busy, children } = props;
  const inert = busy || props.disabled;
  return (
    <button
      type={type}
      class={`button ${kind}`}
      aria-label={label}
      title={children ? undefined : label}
      aria-disabled={inert}
      aria-expanded={props.expanded}
      onClick={(event) => (inert ? event.preventDefault() : props.onClick?.())}
    >
      {busy ? <Spinner /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function LinkButton(
  props: Look & { href: string; download?: string; onClick?: () => void },
) {
  const { kind = "plain", icon, label, href, download, onClick, children } = props;
  return (
    <a
      class={`button ${kind}`}
      href={href}
      download={download}
      onClick={onClick}
      aria-label={label}
      title={children ? undefined : label}
    >
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}

interface DownloadProps {
  content: Blob | string;
  fileName: string;
  children: ComponentChildren;
}

/** Hands an address to the browser, which saves what is there. */
export function saveAs(url: string, fileName = ""): void {
  const link = document.createElement("a");
  link.href = url;
  link.download = fileName;
  link.click();
}

export function DownloadButton({ content, fileName, children }: DownloadProps) {
  function download() {
    const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    saveAs(url, fileName);
    URL.revokeObjectURL(url);
  }
  return (
    <Button icon="download" onClick={download}>
      {children}
    </Button>
  );
}
