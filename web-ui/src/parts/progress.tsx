import { formatBytes } from "../text/format.ts";

interface ProgressProps {
  label: string;
  doneBytes?: number;
  /** Without it, the bar only shows that work goes on. */
  totalBytes?: number;
}

export function Progress({ label, doneBytes = 0, totalBytes }: ProgressProps) {
  const extent = totalBytes ? { value: doneBytes, max: totalBytes } : undefined;
  return (
    <div class="stack tight">
      <div class="heading-row">
        <span role="status">{label}</span>
        {extent && (
          <span class="muted">
            {formatBytes(doneBytes)} of {formatBytes(extent.max)}
          </span>
        )}
      </div>
      <progress key={extent ? "measured" : "endless"} aria-label={label} {...extent} />
    </div>
  );
}
