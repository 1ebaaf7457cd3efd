import { Card } from "../parts/card.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { useAppliance } from "../system/appliance.tsx";
import { DownloadCard } from "./download-card.tsx";
import { RestoreForm } from "./restore-form.tsx";
import { ScheduleCard } from "./schedule-card.tsx";

export function BackupTab() {
  const { schedule } = useAppliance();
  return (
    <>
      <Loaded query={schedule}>{(saved) => <ScheduleCard saved={saved} />}</Loaded>
      <DownloadCard />
      <Card
        title="Restore"
        description="From a backup of this version or an earlier one. You see its date before anything is replaced."
      >
        <RestoreForm />
      </Card>
    </>
  );
}
