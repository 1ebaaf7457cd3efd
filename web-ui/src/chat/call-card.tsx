import type { LiveCall, ToolMessage } from "../api/chat-types.ts";
import { ApprovalAnswers } from "../approvals/approval-answers.tsx";
import { ApprovalFiles } from "../approvals/approval-files.tsx";
import type { ChatFiles } from "../files/chat-files.ts";
import { FileName } from "../files/file-name.tsx";
import { Icon, Spinner } from "../parts/icon.tsx";
import { Badge, type Tone } from "../parts/notice.tsx";
import { Paged } from "../parts/paged.tsx";
import { formatDuration, formatNumber, shorten } from "../text/format.ts";
import { asRecord, asText } from "../text/shape.ts";
import { JsonText } from "../tools/content-block.tsx";
import { ToolName } from "../tools/tool-name.tsx";
import type { Conversation } from "./conversation.ts";
import { Disclosure } from "./disclosure.tsx";
import { ResultBlock } from "./result-block.tsx";

const states: Record<ToolMessage["state"] | "waiting", { label: string; tone: Tone }> = {
  waiting: { label: "Waiting for you", tone: "warning" },
  calling: { label: "Calling", tone: "neutral" },
  done: { label: "Done", tone: "good" },
  error: { label: "Tool error", tone: "bad" },
  failed: { label: "Failed", tone: "bad" },
  declined: { label: "Declined", tone: "neutral" },
  stopped: { label: "Stopped", tone: "neutral" },
  interrupted: { label: "Interrupted", tone: "warning" },
};

function Progress({ call: { progress, total, message } }: { call: LiveCall }) {
  if (progress === null && !message) {
    return null;
  }
  const outOf = total ? ` of ${formatNumber(total)}` : "";
  const count = progress === null ? "" : formatNumber(progress) + outOf;
  const extent = progress !== null && total ? { value: progress, max: total } : undefined;
  return (
    <>
      <progress key={extent ? "measured" : "endless"} aria-label="Progress" {...extent} />
      <p class="muted">{[count, message].filter(Boolean).join(" · ")}</p>
    </>
  );
}

function soughtName(argumentsJson: string): string {
  try {
    return asText(asRecord(JSON.parse(argumentsJson)).name);
  } catch {
    return "";
  }
}

/** Patchbay's own tool for reading a chat's files is told by what it does. */
function CallTitle({
  message: { name, server, tool, arguments: written },
}: {
  message: ToolMessage;
}) {
  if (server !== "" || tool !== "read_chat_file") {
    return <ToolName tool={tool || name} server={server} />;
  }
  const fileName = shorten(soughtName(written), 255);
  return (
    <span>
      <strong>Read</strong> {fileName ? <FileName name={fileName} /> : "a file"}
    </span>
  );
}

function Result({ files, message }: { files: ChatFiles; message: ToolMessage }) {
  const { state, text, content, structuredContent } = message;
  const isEmpty = content.length === 0 && !structuredContent && !text;
  return (
    <>
      <p class={`reason ${states[state].tone}`}>{text}</p>
      {isEmpty && state === "done" && <p class="muted">The tool returned nothing.</p>}
      <Paged items={content}>
        {(shown) =>
          shown.map((block, index) => <ResultBlock key={index} files={files} block={block} />)
        }
      </Paged>
      {structuredContent && <JsonText label="Structured content" text={structuredContent} />}
    </>
  );
}

interface CardProps {
  conversation: Conversation;
  message: ToolMessage;
}

/** One tool call, from the model's request to its outcome. */
export function CallCard({ conversation, message }: CardProps) {
  const isCalling = message.state === "calling";
  const live = isCalling ? conversation.live.calls.value[message.id] : undefined;
  const approval = live?.approval;
  const { label, tone } = states[approval ? "waiting" : message.state];
  const tool = message.tool || message.name;
  const written = message.arguments.trim() || "{}";
  const allArguments = <JsonText label="Arguments" text={written} />;
  return (
    <article class={approval ? "call asking" : "call"} aria-label={`Call of ${shorten(tool, 100)}`}>
      <div class="call-bar">
        {isCalling && !approval ? <Spinner /> : <Icon name="tool" />}
        <CallTitle message={message} />
        {message.durationMs > 0 && (
          <span class="muted optional">{formatDuration(message.durationMs)}</span>
        )}
        <Badge tone={tone}>{label}</Badge>
      </div>
      {approval ? (
        <>
          {allArguments}
          <ApprovalFiles approval={approval} />
          <ApprovalAnswers key={approval.id} approval={approval} />
        </>
      ) : (
        <Disclosure title="Arguments" preview={<span class="code">{shorten(written, 200)}</span>}>
          {allArguments}
        </Disclosure>
      )}
      {live && !approval && <Progress call={live} />}
      <Result files={conversation.files} message={message} />
    </article>
  );
}
