import type { Firmware, Slot } from "../api/appliance-types.ts";
import { Button } from "../parts/button.tsx";
import { Card, Fact, Facts, Folded } from "../parts/card.tsx";
import { Badge, Failure, Notice, type Tone } from "../parts/notice.tsx";
import { useAction } from "../state/action.ts";
import { installation, rebootIntoUpdate } from "./installation.ts";

const slotStates: Record<Slot["state"], { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "good" },
  previous: { label: "Previous", tone: "neutral" },
  empty: { label: "Empty", tone: "neutral" },
  pending: { label: "Waits for a reboot", tone: "warning" },
  failed: { label: "Failed", tone: "bad" },
};

function WaitingUpdate({ slot }: { slot: Slot }) {
  const reboot = useAction(rebootIntoUpdate);
  const button = (
    <Button kind="primary" busy={reboot.busy} onClick={reboot.run}>
      Reboot now
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title={`Version ${slot.version} is installed`} action={button}>
        It starts at the next reboot.
      </Notice>
      <Failure message={reboot.error} />
    </>
  );
}

function Outcome({ firmware: { slots, lastUpdate, version } }: { firmware: Firmware }) {
  const waiting = slots.find((slot) => slot.state === "pending");
  if (installation.value) {
    return null;
  }
  if (waiting) {
    return <WaitingUpdate slot={waiting} />;
  }
  if (lastUpdate?.outcome === "failed") {
    return (
      <Notice tone="bad" title={`The update to ${lastUpdate.version} failed`}>
        <p>{lastUpdate.reason}</p>
        Patchbay went back to {version}, with all its data.
      </Notice>
    );
  }
  return lastUpdate && <Notice tone="good">The update to {lastUpdate.version} succeeded.</Notice>;
}

export function VersionCard({ firmware }: { firmware: Firmware }) {
  return (
    <Card title="Version" description="The board has two slots, and runs from one of them.">
      <Outcome firmware={firmware} />
      <Facts>
        {firmware.slots.map(({ name, version, state }) => (
          <Fact key={name} label={`Slot ${name}`}>
            <div class="words">
              {version}
              <Badge tone={slotStates[state].tone}>{slotStates[state].label}</Badge>
            </div>
          </Fact>
        ))}
      </Facts>
      <Folded title="Which updates it accepts">
        <Facts>
          <Fact label="Board">{firmware.board}</Fact>
          <Fact label="Security counter">{firmware.securityCounter} or higher</Fact>
          <Fact label="Signed by">
            <span class="code">{firmware.trustedKeys.join(" or ")}</span>
          </Fact>
        </Facts>
      </Folded>
    </Card>
  );
}
