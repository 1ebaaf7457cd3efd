import type { Schedule } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Card, Fact, Facts } from "../parts/card.tsx";
import { Failure } from "../parts/notice.tsx";
import { useAction } from "../state/action.ts";
import { useAppliance } from "../system/appliance.tsx";
import { formatBytes, formatDateAndTime } from "../text/format.ts";
import { ScheduleForm } from "./schedule-form.tsx";

function History({ lastSuccess, lastFailure }: Schedule) {
  return (
    <Facts>
      <Fact label="Last backup">
        {lastSuccess ? (
          <>
            {formatDateAndTime(lastSuccess.time)} · {formatBytes(lastSuccess.bytes)}
            <p class="muted">{lastSuccess.file}</p>
          </>
        ) : (
          "None yet"
        )}
      </Fact>
      {lastFailure && (
        <Fact label="Last failure">
          {formatDateAndTime(lastFailure.time)}
          <p class="problem">{lastFailure.message}</p>
          <p class="muted">Patchbay tries again every hour.</p>
        </Fact>
      )}
    </Facts>
  );
}

export function ScheduleCard({ saved }: { saved: Schedule }) {
  const { set } = useAppliance().schedule;
  const run = useAction(async () => set(await api.schedule.run()));
  const isOn = saved.destination !== "";
  const runNow = isOn && (
    <Button busy={run.busy || saved.isRunning} onClick={run.run}>
      {saved.isRunning ? "Backing up…" : "Back up now"}
    </Button>
  );
  return (
    <Card
      title="Daily backup"
      description="Keep its passphrase somewhere safe: no backup can be restored without it."
      action={runNow}
    >
      <Failure message={run.error} />
      {isOn && <History {...saved} />}
      <div class="divided">
        <ScheduleForm saved={saved} />
      </div>
    </Card>
  );
}
