import { useSignal } from "@preact/signals";
import { api } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { ConfirmButton, Dialog, DialogButton } from "../parts/dialog.tsx";
import { TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { useAction } from "../state/action.ts";
import { links } from "./links.ts";
import { followRestart } from "./restart.ts";

const confirmation = "erase";

function ResetDialog({ isBoard, onClose }: { isBoard: boolean; onClose: () => void }) {
  const typed = useSignal("");
  const erase = useAction(() =>
    followRestart({ cause: "reset", mayMove: isBoard }, api.system.erase),
  );
  const isConfirmed = typed.value.trim().toLowerCase() === confirmation;
  return (
    <Dialog title="Erase everything?" onClose={onClose}>
      <p>
        Every account, server, provider, agent, token, chat and file is deleted, and so is the
        certificate. {isBoard && "The board's name and address go back to their defaults. "}
        Only a <a href={links.backup}>backup</a> can bring the data back.
      </p>
      <p>
        To set Patchbay up again you need its setup code, from{" "}
        {isBoard ? "the board's screen or patchbay.txt" : "its terminal or service log"}.
      </p>
      <Form
        action={erase}
        submit="Erase everything"
        kind="danger"
        others={<Button onClick={onClose}>Cancel</Button>}
      >
        <TextField
          label={`Type “${confirmation}” to confirm`}
          problem={isConfirmed ? "" : `That is not “${confirmation}”.`}
          bind={typed}
          required
        />
      </Form>
    </Dialog>
  );
}

/** An update that was waiting starts with it, and its outcome is then the news. */
async function reboot(): Promise<void> {
  const { slots } = await api.firmware.get();
  const cause = slots.some(({ state }) => state === "pending") ? "update" : "reboot";
  await followRestart({ cause }, api.machine.reboot);
}

export function PowerCard({ isBoard }: { isBoard: boolean }) {
  return (
    <Card title={isBoard ? "Reboot and reset" : "Reset"}>
      {isBoard && (
        <div class="heading-row">
          <div>
            <p class="muted">A reboot stops and starts the board, and keeps all data.</p>
          </div>
          <ConfirmButton verb="Reboot" question="Reboot the board?" onConfirm={reboot}>
            Calls and answers that are under way are stopped, and nobody can use Patchbay until it
            is back.
          </ConfirmButton>
        </div>
      )}
      <div class={isBoard ? "heading-row divided" : "heading-row"}>
        <div>
          <p class="muted">A factory reset erases all data, and leads back to the first setup.</p>
        </div>
        <DialogButton dialog={(close) => <ResetDialog isBoard={isBoard} onClose={close} />}>
          Factory reset
        </DialogButton>
      </div>
    </Card>
  );
}
