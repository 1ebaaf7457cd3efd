import { useSignal } from "@preact/signals";
import type { Chat } from "../api/chat-types.ts";
import { api } from "../api/client.ts";
import type { ChatFiles } from "../files/chat-files.ts";
import { FilesPanel } from "../files/files-panel.tsx";
import { Button, LinkButton } from "../parts/button.tsx";
import { ConfirmButton, Dialog, DialogButton } from "../parts/dialog.tsx";
import { TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { formatNumber } from "../text/format.ts";
import { links } from "./links.ts";
import { uploadsOf } from "./unsent.ts";

export function titleOf(chat: Chat): string {
  return chat.title || "Untitled chat";
}

interface ActionsProps {
  chat: Chat;
  onRename: (title: string) => Promise<void>;
}

function RenameDialog({ chat, onRename, onClose }: ActionsProps & { onClose: () => void }) {
  const title = useSignal(chat.title);
  const rename = useAction(async () => {
    await onRename(title.value.trim());
    onClose();
  });
  return (
    <Dialog title="Rename this chat" onClose={onClose}>
      <Form action={rename} submit="Rename" others={<Button onClick={onClose}>Cancel</Button>}>
        <TextField label="Title" bind={title} required autofocus />
      </Form>
    </Dialog>
  );
}

function ExportDialog({ chat, onClose }: { chat: Chat; onClose: () => void }) {
  return (
    <Dialog title="Export this chat" onClose={onClose}>
      <p>Markdown is for reading. JSON holds every message with all its details.</p>
      <div class="buttons end">
        <LinkButton icon="download" href={api.chats.exportUrl(chat.id, "json")} download="">
          JSON
        </LinkButton>
        <LinkButton
          kind="primary"
          icon="download"
          href={api.chats.exportUrl(chat.id, "markdown")}
          download=""
        >
          Markdown
        </LinkButton>
      </div>
    </Dialog>
  );
}

export function ChatActions({ chat, files, onRename }: ActionsProps & { files: ChatFiles }) {
  const count = files.list.value?.length;
  const fileCount = count ? formatNumber(count) : "";
  async function remove() {
    await api.chats.remove(chat.id);
    uploadsOf(chat.id).cancelAll();
    toast("Deleted the chat.");
    location.replace(links.start);
  }
  return (
    <>
      <DialogButton
        kind="quiet"
        icon="folder"
        label={fileCount ? `Files: ${fileCount}` : "Files"}
        dialog={(close) => <FilesPanel files={files} onClose={close} />}
      >
        {fileCount}
      </DialogButton>
      <DialogButton
        kind="quiet"
        icon="edit"
        label="Rename chat"
        dialog={(close) => <RenameDialog chat={chat} onRename={onRename} onClose={close} />}
      />
      <DialogButton
        kind="quiet"
        icon="download"
        label="Export chat"
        dialog={(close) => <ExportDialog chat={chat} onClose={close} />}
      />
      <ConfirmButton
        verb="Delete"
        label="Delete chat"
        icon="remove"
        question="Delete this chat?"
        onConfirm={remove}
        compact
      >
        “{titleOf(chat)}” and its files are deleted for good.
      </ConfirmButton>
    </>
  );
}
