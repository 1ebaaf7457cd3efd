import { api } from "../api/client.ts";
import { DownloadButton } from "../parts/button.tsx";
import { Card, Empty } from "../parts/card.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { Scroller } from "../parts/text-block.tsx";
import { livePollMs, useQuery } from "../state/query.ts";

export function LogTab() {
  const query = useQuery(api.system.log, { pollMs: livePollMs });
  const text = query.data?.lines.join("\n");
  const download = text && (
    <DownloadButton content={`${text}\n`} fileName="patchbay.log">
      Download
    </DownloadButton>
  );
  return (
    <Card title="Log" description="The newest lines are at the end." action={download}>
      <Loaded query={query}>
        {() =>
          text ? (
            <Scroller label="System log" class="log">
              <pre>{text}</pre>
            </Scroller>
          ) : (
            <Empty icon="list" title="The log is empty">
              What Patchbay reports will show here.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
