import { api } from "../api/client.ts";
import { AllowancesCard } from "../approvals/allowances-card.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { Page } from "../shell/page.tsx";
import { livePollMs, useQuery } from "../state/query.ts";
import { CertificateCard } from "./certificate-card.tsx";
import { FilesCard, HostNamesCard, ToolsCard } from "./settings-cards.tsx";

export function SettingsPage() {
  const settings = useQuery(api.settings.get);
  const system = useQuery(api.system.get, { pollMs: livePollMs });
  return (
    <Page title="Settings" description="These apply to every server and client.">
      <Loaded query={settings}>
        {(saved) => (
          <>
            <ToolsCard saved={saved} onSaved={settings.set} />
            <FilesCard saved={saved} onSaved={settings.set} />
            <HostNamesCard saved={saved} onSaved={settings.set} />
          </>
        )}
      </Loaded>
      <AllowancesCard />
      <Loaded query={system}>
        {(figures) => (
          <CertificateCard certificate={figures.certificate} onChanged={system.reload} />
        )}
      </Loaded>
    </Page>
  );
}
