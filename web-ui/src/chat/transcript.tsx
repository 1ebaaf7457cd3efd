import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Message } from "../api/chat-types.ts";
import { Button } from "../parts/button.tsx";
import { Empty } from "../parts/card.tsx";
import { Failure, Notice } from "../parts/notice.tsx";
import { useAction } from "../state/action.ts";
import { Answer, DraftAnswer } from "./answer.tsx";
import { CallCard } from "./call-card.tsx";
import type { Conversation } from "./conversation.ts";
import { isQuestion } from "./history.ts";
import { Question } from "./question.tsx";
import { useStickyScroll } from "./sticky-scroll.ts";
import { TurnFooter } from "./turn-footer.tsx";

/** Each turn is a question and all that follows it up to the next. */
function turnsOf(messages: Message[]): Message[][] {
  const turns: Message[][] = [];
  for (const message of messages) {
    if (isQuestion(message) || turns.length === 0) {
      turns.push([]);
    }
    turns.at(-1)?.push(message);
  }
  return turns;
}

interface MessageProps {
  conversation: Conversation;
  message: Message;
  laterTurns: number;
}

function MessageView({ conversation, message, laterTurns }: MessageProps) {
  switch (message.role) {
    case "user":
      return <Question conversation={conversation} message={message} laterTurns={laterTurns} />;
    case "assistant":
      return <Answer message={message} />;
    case "tool":
      return <CallCard conversation={conversation} message={message} />;
    case "notice":
      return <Notice tone={message.state === "failed" ? "bad" : "warning"}>{message.text}</Notice>;
  }
}

interface TurnProps {
  conversation: Conversation;
  messages: Message[];
  laterTurns: number;
  isRunning: boolean;
}

function Turn({ conversation, messages, laterTurns, isRunning }: TurnProps) {
  const [first, ...replies] = messages;
  const isCalling = replies.some(({ state }) => state === "calling");
  return (
    <div class="turn">
      {messages.map((message) => (
        <div key={message.id} id={`message-${message.id}`} class="message">
          <MessageView conversation={conversation} message={message} laterTurns={laterTurns} />
        </div>
      ))}
      {isRunning && !isCalling && <DraftAnswer conversation={conversation} />}
      {!isRunning && first && isQuestion(first) && (
        <TurnFooter
          conversation={conversation}
          question={first}
          replies={replies}
          laterTurns={laterTurns}
        />
      )}
    </div>
  );
}

/** Preact skips a tree that it has seen, so the turns that have not changed cost nothing. */
function CachedTurn(props: TurnProps) {
  const shown = useRef(props.messages);
  const isSame = (messages: Message[]) => messages.every((each, at) => each === shown.current[at]);
  if (props.messages.length !== shown.current.length || !isSame(props.messages)) {
    shown.current = props.messages;
  }
  return useMemo(() => <Turn {...props} />, [shown.current, props.laterTurns, props.isRunning]);
}

function Turns({
  conversation,
  contextStart,
}: {
  conversation: Conversation;
  contextStart: number;
}) {
  const turns = turnsOf(conversation.history.messages.value);
  if (turns.length === 0) {
    return (
      <Empty icon="chat" title="No messages yet">
        Write what you would like done. The files that you attach go with the message.
      </Empty>
    );
  }
  return turns.flatMap((messages, index) => {
    const laterTurns = turns.length - 1 - index;
    const isRunning = laterTurns === 0 && conversation.isRunning.value;
    return [
      messages.some(({ id }) => id === contextStart) && (
        <p key="divider" class="divider muted">
          The model no longer sees the messages above
        </p>
      ),
      <CachedTurn key={messages[0]?.id} {...{ conversation, messages, laterTurns, isRunning }} />,
    ];
  });
}

interface TranscriptProps {
  conversation: Conversation;
  contextStart: number;
  /** A message to bring into view, such as one that a search found, or 0. */
  soughtId: number;
}

export function Transcript({ conversation, contextStart, soughtId }: TranscriptProps) {
  const { history } = conversation;
  const scroll = useStickyScroll();
  const older = useAction(() => scroll.keepingPlace(() => history.loadOlder()));
  const seek = useAction(async () => {
    await history.loadBackTo(soughtId);
    requestAnimationFrame(() => {
      scroll.release();
      document.getElementById(`message-${soughtId}`)?.scrollIntoView();
    });
  });

  useLayoutEffect(scroll.stick, [history.messages.value.findLast(isQuestion)?.id]);
  useEffect(() => void (soughtId && seek.run()), [soughtId]);

  return (
    <div class="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={scroll.box} aria-label="Messages" tabIndex={0}>
        <div class="chat-column">
          {history.hasOlder.value && (
            <div class="more">
              <Button busy={older.busy || seek.busy} onClick={older.run}>
                Show earlier messages
              </Button>
            </div>
          )}
          <Failure message={older.error || seek.error} />
          <Turns conversation={conversation} contextStart={contextStart} />
        </div>
      </section>
      {!scroll.isStuck.value && (
        <Button icon="down" label="Go to the latest message" onClick={scroll.stick} />
      )}
    </div>
  );
}
