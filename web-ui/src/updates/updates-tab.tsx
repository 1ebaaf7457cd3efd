import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client.ts";
import { Loaded } from "../parts/loaded.tsx";
import { livePollMs, useQuery } from "../state/query.ts";
import { InstallCard, isUnderWay } from "./install-card.tsx";
import { installation, installPollMs } from "./installation.ts";
import { VersionCard } from "./version-card.tsx";

export function UpdatesTab() {
  const [isBusy, setBusy] = useState(false);
  const query = useQuery(api.firmware.get, { pollMs: isBusy ? installPollMs : livePollMs });
  const isInstalling = installation.value !== undefined || isUnderWay(query.data?.install);
  useEffect(() => setBusy(isInstalling), [isInstalling]);
  return (
    <Loaded query={query}>
      {(firmware) => (
        <>
          <VersionCard firmware={firmware} />
          <InstallCard current={firmware.install} onChanged={query.reload} />
        </>
      )}
    </Loaded>
  );
}
