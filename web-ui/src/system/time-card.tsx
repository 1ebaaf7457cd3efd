import { useSignal } from "@preact/signals";
import type { Machine } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { Badge, Failure } from "../parts/notice.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { formatDateAndTime } from "../text/format.ts";
import { useAppliance } from "./appliance.tsx";

interface Props {
  machine: Machine;
  /** By the board's clock. */
  time: number;
  onSet: () => Promise<void>;
}

export function TimeCard({ machine, time, onSet }: Props) {
  const { set } = useAppliance().machine;
  const server = useSignal(machine.timeServer);
  const save = useAction(async () => {
    set(await api.machine.change({ timeServer: server.value.trim() }));
    toast("Time server saved.");
  });
  const setClock = useAction(async () => {
    set(await api.machine.change({ time: Date.now() }));
    toast("The clock is set.");
    await onSet();
  });
  return (
    <Card title="Time">
      <div class="heading-row">
        <div class="words">
          {formatDateAndTime(time)}
          {machine.timeIsSynchronized ? (
            <Badge tone="good">Synchronized</Badge>
          ) : (
            <Badge tone="warning">Not synchronized</Badge>
          )}
        </div>
        <Button busy={setClock.busy} onClick={setClock.run}>
          Set from this computer
        </Button>
      </div>
      <Failure message={setClock.error} />
      <Form action={save} submit="Save">
        <TextField
          label="Time server"
          hint="Leave it blank for the one that your network names, or else a public one."
          placeholder="Automatic"
          bind={server}
        />
      </Form>
    </Card>
  );
}
