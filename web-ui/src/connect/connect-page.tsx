import { useSignal } from "@preact/signals";
import { api } from "../api/client.ts";
import type { NewToken } from "../api/types.ts";
import { Failure } from "../parts/notice.tsx";
import { Page } from "../shell/page.tsx";
import { useQuery } from "../state/query.ts";
import { SnippetsCard } from "./snippets-card.tsx";
import { TokensCard } from "./tokens-card.tsx";
import { TrustCard } from "./trust-card.tsx";

export function ConnectPage() {
  const system = useQuery(api.system.get);
  const created = useSignal<NewToken | undefined>(undefined);

  const certificate = system.data?.certificate;
  const usesLocalCa = location.protocol === "https:" && certificate?.source === "local";
  return (
    <Page title="Connect" description="Let an AI application use the tools of your servers.">
      <TokensCard created={created} />
      <SnippetsCard
        token={created.value?.scope === "mcp" ? created.value : undefined}
        needsCa={usesLocalCa}
      />
      <Failure message={system.error} />
      {usesLocalCa && <TrustCard fingerprint={certificate.caFingerprint ?? ""} />}
    </Page>
  );
}
