import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Entrance } from "../account/entrance.tsx";
import { api } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Notice } from "../parts/notice.tsx";
import { Progress } from "../parts/progress.tsx";
import { href } from "../shell/route.ts";
import { useNow } from "../state/now.ts";
import { repeat } from "../state/repeat.ts";
import { links, originAt } from "./links.ts";
import { type Restart, reloadAfterRestart, restartOutcome } from "./restart.ts";

const pollMs = 500;

interface Script {
  title: string;
  text: string;
  /** After this long without an answer, the screen says what else to try. */
  patienceSeconds: number;
  outcome?: string;
  /** The page to load afterwards, if not the present one. */
  address?: string;
}

const update: Script = {
  title: "Patchbay is updating",
  text: "If the new version does not start properly, the previous one comes back by itself. Leave the power on.",
  patienceSeconds: 60,
};

const scripts: Record<Restart["cause"], Script> = {
  update: { ...update, address: links.updates },
  trial: update,
  reboot: {
    title: "Patchbay is rebooting",
    text: "Leave the power on.",
    patienceSeconds: 45,
    outcome: "Patchbay has rebooted.",
  },
  restore: {
    title: "Restoring the backup",
    text: "The backup is whole, and Patchbay is starting with it.",
    patienceSeconds: 10,
    outcome: "The backup is restored. Accounts and passwords are as they were when it was made.",
    address: href(),
  },
  reset: {
    title: "Erasing Patchbay",
    text: "It starts again with a new setup code.",
    patienceSeconds: 10,
    address: href(),
  },
};

/** A script cannot tell a refused certificate from a machine that is down. A reload can. */
function Overdue({ mayMove, onReload }: { mayMove?: boolean; onReload: () => void }) {
  return (
    <>
      <Notice tone="warning" title="No answer yet">
        {location.protocol === "https:"
          ? "Patchbay may be back with a certificate that this browser does not know. Reload to see it."
          : "If this goes on, check that Patchbay is running."}
        {mayMove && (
          <p>
            If its address has changed, try <a href={originAt("patchbay.local")}>patchbay.local</a>.
          </p>
        )}
      </Notice>
      <Button onClick={onReload}>Reload</Button>
    </>
  );
}

/** Stands in for the whole page until another run of Patchbay is ready, and then reloads. */
export function RestartScreen({ restart }: { restart: Restart }) {
  const { title, text, patienceSeconds, outcome, address } = scripts[restart.cause];
  const isOnTrial = useSignal(restart.cause === "trial");
  const lastHeard = useSignal(Date.now());
  const isOverdue = useNow() - lastHeard.value > patienceSeconds * 1000;

  useEffect(() => {
    restartOutcome.value = "";
    async function look() {
      const current = await api.session.probe().catch(() => undefined);
      isOnTrial.value = current?.updating ?? false;
      if (current?.updating) {
        lastHeard.value = Date.now();
      } else if (current && current.runId !== restart.runId) {
        stop();
        reloadAfterRestart(outcome, address);
      }
    }
    const stop = repeat(look, pollMs, true);
    return stop;
  }, []);

  return (
    <Entrance title={title}>
      <Progress label={isOnTrial.value ? "Trying the new version…" : "Starting again…"} />
      <p class="muted">{text} This page goes on by itself.</p>
      {isOverdue && (
        <Overdue mayMove={restart.mayMove} onReload={() => reloadAfterRestart("", address)} />
      )}
    </Entrance>
  );
}
