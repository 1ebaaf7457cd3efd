import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Machine, Network } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { NoAnswer } from "../api/request.ts";
import { Button } from "../parts/button.tsx";
import { Notice } from "../parts/notice.tsx";
import { toast } from "../parts/toast.tsx";
import { href, route } from "../shell/route.ts";
import { useAction } from "../state/action.ts";
import { useNow } from "../state/now.ts";
import { useAppliance } from "../system/appliance.tsx";
import { links, originAt } from "../system/links.ts";

/** The board takes about this long to change its address. */
const changeMs = 1000;

/** A name, or a port forwarded from this computer, may well lead to the new address. */
function isSurelyElsewhere(newAddress: string): boolean {
  const { hostname } = location;
  return newAddress !== "" && hostname !== newAddress && /^(?!127\.)[\d.]+$/.test(hostname);
}

function formatCountdown(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function addressOf(network: Network | undefined): string {
  return network?.address.split("/")[0] ?? "";
}

/** It may stay for good, in a tab at the address that the board has left. */
function GoingBack({ machine: { network, hostName } }: { machine: Machine }) {
  const { reload } = useAppliance().machine;
  useEffect(() => {
    const timer = setTimeout(reload, changeMs);
    return () => clearTimeout(timer);
  }, []);
  const origin = originAt(addressOf(network) || `${hostName}.local`);
  return (
    <Notice tone="warning" title="The board is going back to its earlier address">
      Unless the change was confirmed, Patchbay is at <a href={origin}>{origin}</a> again.
    </Notice>
  );
}

/** An address on trial. The time runs down here, since the old address may have gone silent. */
export function PendingAddress({ machine }: { machine: Machine }) {
  const { set } = useAppliance().machine;
  const { pendingNetwork, hostName, readAt } = machine;
  const passedSeconds = (useNow() - readAt) / 1000;
  const secondsLeft = Math.ceil((pendingNetwork?.secondsLeft ?? 0) - passedSeconds);
  const isUndone = useSignal(false);

  const confirm = useAction(async () => {
    set(await api.machine.confirmNetwork());
    toast("The new address is saved.");
  });
  // Silence is no failure here: undoing takes away the address that the answer would come from.
  const undo = useAction(async () => {
    isUndone.value = true;
    await api.machine.undoNetwork().catch((error: unknown) => {
      if (!(error instanceof NoAnswer)) {
        isUndone.value = false;
        throw error;
      }
    });
  });
  const error = confirm.error || undo.error;
  if (secondsLeft <= 0 || isUndone.value) {
    return <GoingBack machine={machine} />;
  }

  const address = addressOf(pendingNetwork?.network);
  const host = address || `${hostName}.local`;
  const isThere = host === location.hostname;
  const actions = !isSurelyElsewhere(address) && (
    <div class="buttons">
      <Button onClick={undo.run}>Undo</Button>
      <Button kind="primary" busy={confirm.busy} onClick={confirm.run}>
        Confirm
      </Button>
    </div>
  );
  const title = isThere ? "Keep this address?" : "Confirm the change at the new address";
  return (
    <Notice tone="warning" title={title} action={actions}>
      {!isThere && (
        <p>
          Open{" "}
          <a href={`${originAt(host)}/${links.network}`} target="_blank" rel="noopener">
            {originAt(host)}
          </a>
          {!address && " or the address that your router lists"}, sign in and confirm there.
        </p>
      )}
      Unless it is confirmed, the change is undone in{" "}
      <span role="timer">{formatCountdown(secondsLeft)}</span>.
      {error && <p class="problem">{error}</p>}
    </Notice>
  );
}

/** Stands above every page but the network's own, which shows the same in place of its form. */
export function AddressBanner() {
  const machine = useAppliance().machine.data;
  if (!machine?.pendingNetwork || href(...route.value) === links.network) {
    return null;
  }
  return (
    <div class="banner passing">
      <PendingAddress machine={machine} />
    </div>
  );
}
