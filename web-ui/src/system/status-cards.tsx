import type { System } from "../api/types.ts";
import { Card, Fact, Facts } from "../parts/card.tsx";
import { formatBytes, formatNumber, formatUptime } from "../text/format.ts";

export function PatchbayCard({ system }: { system: System }) {
  const { memory, confinement } = system;
  return (
    <Card title="Patchbay">
      <dl class="figures">
        <Fact label="Memory in use">{formatBytes(memory.residentBytes)}</Fact>
        <Fact label="Connections">{formatNumber(system.connections)}</Fact>
        <Fact label="Calls under way">{formatNumber(system.callsInFlight)}</Fact>
        <Fact label="Commands running">{formatNumber(system.children)}</Fact>
      </dl>
      <Facts>
        <Fact label="Version">{system.version}</Fact>
        <Fact label="Running for">{formatUptime(system.uptimeSeconds)}</Fact>
        <Fact label="Memory budget">
          {formatBytes(memory.admittedBytes)} of {formatBytes(memory.budgetBytes)} reserved
        </Fact>
        <Fact label="Sandbox">
          {confinement.available ? "Available" : `Not available. ${confinement.reason}`}
        </Fact>
        <Fact label="API">
          <a href="/api/v1/openapi.json">OpenAPI description</a>
        </Fact>
      </Facts>
    </Card>
  );
}

/** With less than this share left, a gauge changes its colour. */
const scarceShare = 0.1;

function Gauge(props: { label: string; freeBytes: number; totalBytes: number }) {
  const { label, freeBytes, totalBytes } = props;
  return (
    <Fact label={label}>
      {formatBytes(freeBytes)} <span class="muted">free of {formatBytes(totalBytes)}</span>
      <progress
        class={freeBytes < totalBytes * scarceShare ? "gauge scarce" : "gauge"}
        aria-label={`${label} in use`}
        value={totalBytes - freeBytes}
        max={totalBytes || 1}
      />
    </Fact>
  );
}

export function MachineCard({ system }: { system: System }) {
  const { machineMemory: memory, disk, temperatureCelsius } = system;
  return (
    <Card title="Machine">
      <dl class="figures roomy">
        <Gauge label="Memory" freeBytes={memory.availableBytes} totalBytes={memory.totalBytes} />
        <Gauge label="Disk" {...disk} />
        {temperatureCelsius !== null && (
          <Fact label="Temperature">{formatNumber(temperatureCelsius)} °C</Fact>
        )}
      </dl>
    </Card>
  );
}
