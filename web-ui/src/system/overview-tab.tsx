import { api } from "../api/client.ts";
import { Loaded } from "../parts/loaded.tsx";
import { livePollMs, useQuery } from "../state/query.ts";
import { useAppliance } from "./appliance.tsx";
import { PowerCard } from "./power-card.tsx";
import { MachineCard, PatchbayCard } from "./status-cards.tsx";
import { TimeCard } from "./time-card.tsx";

export function OverviewTab() {
  const query = useQuery(api.system.get, { pollMs: livePollMs });
  const machine = useAppliance().machine.data;
  return (
    <Loaded query={query}>
      {(system) => (
        <>
          <PatchbayCard system={system} />
          <MachineCard system={system} />
          {machine && <TimeCard machine={machine} time={system.time} onSet={query.reload} />}
          <PowerCard isBoard={system.isBoard} />
        </>
      )}
    </Loaded>
  );
}
