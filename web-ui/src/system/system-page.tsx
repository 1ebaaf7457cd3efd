import type { ComponentType } from "preact";
import { BackupTab } from "../backup/backup-tab.tsx";
import { NetworkTab } from "../network/network-tab.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { Page } from "../shell/page.tsx";
import { href } from "../shell/route.ts";
import { UpdatesTab } from "../updates/updates-tab.tsx";
import { useAppliance } from "./appliance.tsx";
import { BootFileProblem } from "./boot-file-problem.tsx";
import { links } from "./links.ts";
import { LogTab } from "./log-tab.tsx";
import { OverviewTab } from "./overview-tab.tsx";

interface Tab {
  link: string;
  label: string;
  View: ComponentType;
  needsBoard?: boolean;
}

const overview: Tab = { link: links.overview, label: "Overview", View: OverviewTab };

const tabs: Tab[] = [
  overview,
  { link: links.network, label: "Network", View: NetworkTab, needsBoard: true },
  { link: links.updates, label: "Updates", View: UpdatesTab, needsBoard: true },
  { link: links.backup, label: "Backup", View: BackupTab },
  { link: links.log, label: "Log", View: LogTab },
];

function Tabs({ isBoard, segments }: { isBoard: boolean; segments: string[] }) {
  const offered = tabs.filter((tab) => isBoard || !tab.needsBoard);
  const current = offered.find((tab) => tab.link === href("system", ...segments)) ?? overview;
  return (
    <>
      <nav class="tabs" aria-label="System">
        {offered.map((tab) => (
          <a key={tab.link} href={tab.link} aria-current={tab === current ? "page" : undefined}>
            {tab.label}
          </a>
        ))}
      </nav>
      <current.View />
    </>
  );
}

export function SystemPage({ segments }: { segments: string[] }) {
  const { machine } = useAppliance();
  // Once the tabs are there, each tells of its own failures.
  const error = machine.data === undefined ? machine.error : "";
  return (
    <Page title="System" description="Patchbay and the machine it runs on.">
      <BootFileProblem problem={machine.data?.bootFileProblem} />
      <Loaded query={{ ...machine, error }}>
        {(board) => <Tabs isBoard={board !== null} segments={segments} />}
      </Loaded>
    </Page>
  );
}
