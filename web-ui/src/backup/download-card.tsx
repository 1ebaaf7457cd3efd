import { useSignal } from "@preact/signals";
import { api } from "../api/client.ts";
import { saveAs } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { Form } from "../parts/form.tsx";
import { NewSecretFields } from "../parts/new-secret.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";

export function DownloadCard() {
  const passphrase = useSignal("");
  const download = useAction(async () => {
    // The browser streams it to disk: a backup may be larger than a tab's memory.
    const { url } = await api.backups.prepare(passphrase.value);
    saveAs(url);
    toast("Your browser is saving the backup.");
  });
  return (
    <Card
      title="Download a backup"
      description="One encrypted file with the accounts, settings, secrets, tokens, chats and files. Keep the passphrase safe: nothing else can open it."
    >
      <Form action={download} submit="Download">
        <div class="columns">
          <NewSecretFields noun="passphrase" label="Passphrase" bind={passphrase} />
        </div>
      </Form>
    </Card>
  );
}
