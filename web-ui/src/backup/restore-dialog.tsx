import type { BackupSummary } from "../api/appliance-types.ts";
import { Button } from "../parts/button.tsx";
import { Fact, Facts } from "../parts/card.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Notice } from "../parts/notice.tsx";
import { Progress } from "../parts/progress.tsx";
import { formatBytes, formatDateAndTime } from "../text/format.ts";

interface Props {
  summary: BackupSummary;
  totalBytes: number;
  /** Undefined until the upload starts. */
  sentBytes: number | undefined;
  /** There is nothing to lose yet. */
  isFirstRun: boolean;
  onConfirm: () => void;
  onClose: () => void;
}

export function RestoreDialog(props: Props) {
  const { summary, totalBytes, sentBytes, isFirstRun, onClose } = props;
  const isSent = sentBytes === totalBytes;
  return (
    <Dialog title="Restore this backup?" onClose={onClose}>
      <Facts>
        <Fact label="Made">{formatDateAndTime(summary.createdAt)}</Fact>
        <Fact label="By version">{summary.version}</Fact>
        <Fact label="Size">{formatBytes(totalBytes)}</Fact>
      </Facts>
      {!isFirstRun && (
        <Notice tone="warning" title="Everything since then is lost">
          It replaces all accounts, settings, servers, providers, agents, tokens, chats and files,
          and the certificate. What servers keep in their own home folders is deleted.
        </Notice>
      )}
      <p class="muted">
        Patchbay checks the whole file first, and then starts again. You sign in with a password
        from the backup. The machine keeps its name and address.
      </p>
      {isSent && <Progress label="Checking the backup…" />}
      {!isSent && sentBytes !== undefined && (
        <Progress label="Uploading…" doneBytes={sentBytes} totalBytes={totalBytes} />
      )}
      <div class="buttons end">
        <Button disabled={isSent} onClick={onClose}>
          Cancel
        </Button>
        <Button
          kind={isFirstRun ? "primary" : "danger"}
          busy={sentBytes !== undefined}
          onClick={props.onConfirm}
        >
          Restore
        </Button>
      </div>
    </Dialog>
  );
}
