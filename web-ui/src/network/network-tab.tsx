import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Machine } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { Card, Fact, Facts } from "../parts/card.tsx";
import { TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { Notice } from "../parts/notice.tsx";
import { useAction } from "../state/action.ts";
import { useAppliance } from "../system/appliance.tsx";
import { originAt } from "../system/links.ts";
import { AddressForm } from "./address-form.tsx";
import { PendingAddress } from "./pending-address.tsx";

/** It takes the place of the form, and so the focus too. */
function Trial({ machine }: { machine: Machine }) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => frame.current?.focus(), []);
  return (
    <div ref={frame} tabIndex={-1}>
      <PendingAddress machine={machine} />
    </div>
  );
}

function AddressCard({ machine }: { machine: Machine }) {
  const { addresses, network, pendingNetwork } = machine;
  const lastTried = useRef("");
  const saved = JSON.stringify(network);
  if (pendingNetwork) {
    lastTried.current = JSON.stringify(pendingNetwork.network);
  }
  const wasUndone = !pendingNetwork && ![saved, ""].includes(lastTried.current);
  return (
    <Card title="Address">
      {wasUndone && <Notice tone="neutral">The change was not confirmed, and is undone.</Notice>}
      {pendingNetwork ? (
        <Trial machine={machine} />
      ) : (
        <>
          <Facts>
            <Fact label="In use now">{addresses.join(", ") || "None"}</Fact>
          </Facts>
          <AddressForm key={saved} saved={network} />
        </>
      )}
    </Card>
  );
}

function NameCard({ machine }: { machine: Machine }) {
  const { set } = useAppliance().machine;
  const name = useSignal(machine.hostName);
  const savedHost = useSignal("");
  const save = useAction(async () => {
    savedHost.value = "";
    const hostName = name.value.trim().replace(/\.local\.?$/i, "");
    const changed = await api.machine.change({ hostName: hostName.toLowerCase() });
    set(changed);
    name.value = changed.hostName;
    savedHost.value = `${changed.hostName}.local`;
  });
  return (
    <Card title="Name" description={`On this network, the board is ${machine.hostName}.local.`}>
      <Form action={save} submit="Save">
        <TextField
          label="Host name"
          hint="Letters, digits and hyphens. Clients that use the old name must be given the new one."
          bind={name}
          required
        />
        {savedHost.value && (
          <Notice tone="good">
            Patchbay is now at <a href={originAt(savedHost.value)}>{savedHost.value}</a>.
          </Notice>
        )}
      </Form>
    </Card>
  );
}

export function NetworkTab() {
  const query = useAppliance().machine;
  // While another address is on trial, silence at this one is expected.
  const error = query.data?.pendingNetwork ? "" : query.error;
  return (
    <Loaded query={{ ...query, error }}>
      {(machine) =>
        machine && (
          <>
            <AddressCard machine={machine} />
            <NameCard machine={machine} />
          </>
        )
      }
    </Loaded>
  );
}
