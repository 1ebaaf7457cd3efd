import { useEffect } from "preact/hooks";
import type { Approval } from "../api/chat-types.ts";
import { sessionExpired } from "../api/request.ts";
import { links } from "../chat/links.ts";
import { Dialog, DialogButton } from "../parts/dialog.tsx";
import { Notice } from "../parts/notice.tsx";
import { Paged } from "../parts/paged.tsx";
import { formatBytes, formatCount, formatMoment, shorten } from "../text/format.ts";
import { JsonText } from "../tools/content-block.tsx";
import { ToolName } from "../tools/tool-name.tsx";
import { ApprovalAnswers } from "./approval-answers.tsx";
import { ApprovalFiles, ApprovalFilesLine } from "./approval-files.tsx";
import { approvals, watchApprovals } from "./pending.ts";

interface RequestProps {
  approval: Approval;
  onLeave: () => void;
}

function Caller({ approval: { chatId, token }, onLeave }: RequestProps) {
  if (chatId === null) {
    return <>{token ? `a client with the token “${token}”` : "a client"}</>;
  }
  return (
    <a href={links.chat(chatId)} onClick={onLeave}>
      a chat
    </a>
  );
}

function Request({ approval, onLeave }: RequestProps) {
  const shownBytes = new Blob([approval.arguments]).size;
  return (
    <li class="stack tight divided">
      <div>
        <h3>
          <ToolName tool={approval.tool} server={approval.server} />
        </h3>
        <p class="muted">
          Asked at {formatMoment(approval.time)} by <Caller approval={approval} onLeave={onLeave} />
        </p>
      </div>
      <JsonText label="Arguments" text={approval.arguments} />
      {shownBytes < approval.argumentBytes && (
        <Notice tone="warning">
          These are only the first {formatBytes(shownBytes)} of{" "}
          {formatBytes(approval.argumentBytes)}.
        </Notice>
      )}
      <ApprovalFiles approval={approval} />
      <ApprovalAnswers approval={approval} />
    </li>
  );
}

function ReviewDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Waiting for your approval" kind="wide" onClose={onClose}>
      <Paged items={approvals.value}>
        {(shown) => (
          <ul class="stack">
            {shown.map((approval) => (
              <Request key={approval.id} approval={approval} onLeave={onClose} />
            ))}
          </ul>
        )}
      </Paged>
    </Dialog>
  );
}

/** Stands above every page for as long as a call waits for the user. */
export function ApprovalBanner() {
  const paused = sessionExpired.value;
  useEffect(() => (paused ? undefined : watchApprovals()), [paused]);

  const [first, ...others] = approvals.value;
  if (first === undefined) {
    return null;
  }
  const subject =
    others.length === 0
      ? `${shorten(first.tool, 60)} on ${first.server} is`
      : `${formatCount(others.length + 1, "tool call")} are`;
  const review = (
    <DialogButton dialog={(close) => <ReviewDialog onClose={close} />}>Review</DialogButton>
  );
  return (
    <div class="banner">
      <Notice tone="warning" title={`${subject} waiting for your approval`} action={review}>
        <ApprovalFilesLine approvals={approvals.value} />
      </Notice>
    </div>
  );
}
