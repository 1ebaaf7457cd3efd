import { useEffect, useErrorBoundary } from "preact/hooks";
import { signOut } from "../account/session.ts";
import { ApprovalBanner } from "../approvals/approval-banner.tsx";
import { BackupBanner } from "../backup/backup-banner.tsx";
import { AddressBanner } from "../network/pending-address.tsx";
import { Button, LinkButton } from "../parts/button.tsx";
import { Empty } from "../parts/card.tsx";
import { Icon } from "../parts/icon.tsx";
import { Failure, Notice } from "../parts/notice.tsx";
import { Toasts } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { announceRestartOutcome } from "../system/restart.ts";
import { messageOf } from "../text/format.ts";
import { Brand } from "./brand.tsx";
import { Home } from "./home.tsx";
import { Page } from "./page.tsx";
import { href, route } from "./route.ts";
import { type Section, sections } from "./sections.tsx";

function NotFound() {
  const home = <LinkButton href={href()}>Go to the first page</LinkButton>;
  return (
    <Page title="Page not found">
      <div class="card">
        <Empty icon="search" title="There is no page at this address" action={home}>
          The link may be old or mistyped.
        </Empty>
      </div>
    </Page>
  );
}

/** A fault in one section leaves the navigation and the other sections working. */
function SectionView({ section, segments }: { section: Section; segments: string[] }) {
  const [error, retry] = useErrorBoundary(reportError);
  if (error) {
    return (
      <Page title="This page could not be shown">
        <Notice tone="bad" action={<Button onClick={retry}>Try again</Button>}>
          {messageOf(error)}
        </Notice>
      </Page>
    );
  }
  return <section.View segments={segments} />;
}

export function Layout({ userName }: { userName: string }) {
  const [path, ...segments] = route.value;
  const current = sections.find((section) => section.path === path);
  const leave = useAction(signOut);
  useEffect(announceRestartOutcome, []);
  return (
    <div class="layout">
      <header class="sidebar">
        <Brand />
        <nav aria-label="Main">
          {sections.map((section) => (
            <a
              key={section.path}
              href={href(section.path)}
              aria-current={section === current ? "page" : undefined}
            >
              <Icon name={section.icon} />
              {section.label}
            </a>
          ))}
        </nav>
        <Failure message={leave.error} />
        <div class="account">
          <span class="one-line">{userName}</span>
          <Button kind="quiet" icon="signOut" busy={leave.busy} onClick={leave.run}>
            Sign out
          </Button>
        </div>
      </header>
      <main>
        <AddressBanner />
        <BackupBanner />
        <ApprovalBanner />
        {current && <SectionView key={current.path} section={current} segments={segments} />}
        {!current && (path ? <NotFound /> : <Home />)}
        <Toasts />
      </main>
    </div>
  );
}
