import type { Approval } from "../api/chat-types.ts";
import { FileName } from "../files/file-name.tsx";
import { Icon } from "../parts/icon.tsx";
import { Paged } from "../parts/paged.tsx";
import { formatCount } from "../text/format.ts";

/** The chat's files that a waiting call would be given. */
export function ApprovalFiles({ approval: { files } }: { approval: Approval }) {
  if (files.length === 0) {
    return null;
  }
  const count = files.length === 1 ? "this file" : `these ${formatCount(files.length, "file")}`;
  return (
    <div class="approval-files">
      <p>The call will see {count}:</p>
      <Paged items={files}>
        {(shown) => (
          <ul aria-label="Files that the call will see">
            {shown.map((name) => (
              <li key={name}>
                <Icon name="file" />
                <FileName name={name} />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}

/** The same for the banner, in one line however many calls wait. */
export function ApprovalFilesLine({ approvals }: { approvals: Approval[] }) {
  const names = [...new Set(approvals.flatMap(({ files }) => files))];
  if (names.length === 0) {
    return null;
  }
  const shown = names.slice(0, 3);
  const hiddenCount = names.length - shown.length;
  return (
    <p class="two-lines">
      {approvals.length === 1 ? "It" : "They"} will see{" "}
      {shown.map((name, index) => [index > 0 && ", ", <FileName key={name} name={name} />])}
      {hiddenCount > 0 && ` and ${formatCount(hiddenCount, "more file")}`}
    </p>
  );
}
