import { LinkButton } from "../parts/button.tsx";
import { Notice } from "../parts/notice.tsx";
import { href, route } from "../shell/route.ts";
import { useAppliance } from "../system/appliance.tsx";
import { links } from "../system/links.ts";

/** Stands above every page until a scheduled backup succeeds, or the schedule is turned off. */
export function BackupBanner() {
  const schedule = useAppliance().schedule.data;
  if (!schedule?.destination || !schedule.lastFailure) {
    return null;
  }
  const isThere = href(...route.value) === links.backup;
  const review = !isThere && <LinkButton href={links.backup}>Details</LinkButton>;
  return (
    <div class="banner passing">
      <Notice tone="warning" title="The daily backup failed" action={review}>
        <span class="two-lines">{schedule.lastFailure.message}</span>
      </Notice>
    </div>
  );
}
