// Drives chats through the API. `api` is an `Api`, usually the administrator's.
import assert from "node:assert/strict";
import { own } from "./cleanup.mjs";
import { open, read } from "./http.mjs";
import { startProvider } from "./provider.mjs";
import { waitFor, within } from "./wait.mjs";

/** A chat's event stream, which fills in as it arrives. */
class Turn {
  /** `{name, data}` */
  events = [];
  /** The answer being written, as the page would show it. */
  draft = { text: "", reasoning: "", status: "" };
  /** The chat as the `end` event gave it. */
  chat = null;
  #messages = new Map();
  #approvalsTaken = new Set();
  #response;
  #over;

  constructor(response) {
    this.#response = response;
    this.#over = this.#receive().catch((error) => {
      this.failure = error;
    });
  }

  async #receive() {
    let rest = "";
    for await (const text of this.#response.setEncoding("utf8")) {
      const events = (rest + text).split("\n\n");
      rest = events.pop();
      for (const event of events) {
        const [, name, data] = /^event: ?(\w+)\ndata: ?([^\n]*)/m.exec(event) ?? [];
        if (name) {
          this.#apply(name, JSON.parse(data));
        }
      }
    }
  }

  #apply(name, data) {
    this.events.push({ name, data });
    if (name === "message") {
      this.#messages.set(data.id, data);
    } else if (name === "draft") {
      const { text, reasoning } = data.restart ? { text: "", reasoning: "" } : this.draft;
      const { status } = data;
      this.draft = { text: text + data.text, reasoning: reasoning + data.reasoning, status };
    } else if (name === "end") {
      this.chat = data.chat;
    }
  }

  /** The data of the events so far with this name. */
  received(wanted) {
    return this.events.filter(({ name }) => name === wanted).map(({ data }) => data);
  }

  /** The latest form of each message, oldest first. */
  get messages() {
    return [...this.#messages.values()].sort((a, b) => a.id - b.id);
  }

  /** Such as ["user done", "assistant done", "tool failed"]. */
  get outline() {
    return outline(this.messages);
  }

  /** The last assistant message. */
  get answer() {
    return this.messages.findLast(({ role }) => role === "assistant");
  }

  get calls() {
    return this.messages.filter(({ role }) => role === "tool");
  }

  get callStates() {
    return this.calls.map(({ state }) => state);
  }

  get notices() {
    return this.messages.filter(({ role }) => role === "notice");
  }

  /** Waits until the draft's text is this. */
  drafted(text) {
    return waitFor(`the draft "${text}"`, () => this.draft.text === text);
  }

  /** Waits for an approval that no earlier `approval()` gave. */
  async approval() {
    const { approval } = await waitFor("an approval", () => {
      const asking = this.received("call").filter(({ approval }) => approval);
      return asking.find(({ approval }) => !this.#approvalsTaken.has(approval.id));
    });
    this.#approvalsTaken.add(approval.id);
    return approval;
  }

  /** Waits until the stream closes, for whatever reason. */
  closed(timeoutMs) {
    return within("the turn to end", this.#over, timeoutMs);
  }

  /** Waits for the end of the turn. */
  async over(timeoutMs) {
    await this.closed(timeoutMs);
    assert.ok(this.chat, `The stream closed with no end event: ${this.failure ?? this.outline}`);
    return this;
  }

  /** Closes the connection, as a closed tab does. */
  hangUp() {
    this.#response.destroy();
    return this.#over;
  }
}

class Chat {
  constructor(api, id) {
    Object.assign(this, { api, id, path: `/chats/${id}` });
  }

  /** The chat with this id, through another client. */
  at(api) {
    return new Chat(api, this.id);
  }

  /** The response to a request under the chat's path, with its body unread. */
  open(path, { headers, ...options } = {}) {
    const opening = open(`${this.api.url}/api/v1${this.path}${path}`, {
      ...this.api.options,
      ...options,
      headers: { ...this.api.options.headers, ...headers },
    });
    return within(`an answer from ${this.path}${path}`, opening);
  }

  async #stream(path, options) {
    const response = await this.open(path, options);
    if (response.statusCode !== 200) {
      const { status, text } = await read(response);
      assert.fail(`${this.path}${path} answered ${status} ${text}`);
    }
    return new Turn(response);
  }

  /** Sends a message, and gives the running `Turn`. `more` is the rest of the input. */
  start(text, more = {}) {
    const headers = { accept: "text/event-stream", "content-type": "application/json" };
    const body = JSON.stringify({ text, ...more });
    return this.#stream("/messages", { method: "POST", headers, body });
  }

  /** Sends a message, and gives the `Turn` once it is over. */
  async say(text, more) {
    const turn = await this.start(text, more);
    return turn.over();
  }

  /** The stored messages after this id, and then the running turn, as a `Turn`. */
  follow(after = 0) {
    return this.#stream(`/events?after=${after}`);
  }

  /** The newest 200 stored messages. */
  async messages() {
    const { messages } = await this.api.get(`${this.path}/messages?limit=200`);
    return messages;
  }

  edit(changes) {
    return this.api.patch(this.path, changes);
  }

  async remove() {
    await this.api.delete(this.path);
    this.isRemoved = true;
  }

  /** Presses Stop. */
  async stop() {
    if (!this.isRemoved) {
      await this.api.post(`${this.path}/stop`);
    }
  }
}

export function outline(messages) {
  return messages.map(({ role, state }) => `${role} ${state}`);
}

/** `settings` are the API's chat input. */
export async function newChat(api, settings = {}) {
  const { id } = await api.post("/chats", settings);
  return new Chat(api, id);
}

/** Waits until exactly this many approvals are pending, and gives them. */
export function pendingApprovals(api, count) {
  return waitFor(`${count} pending approvals`, async () => {
    const { approvals } = await api.get("/approvals");
    return approvals.length === count && approvals;
  });
}

/** Answers an approval with "once", "chat", "always" or "decline". */
export function decide(api, { id }, decision) {
  return api.post(`/approvals/${id}`, { decision });
}

/** Creates a provider or an agent, which is removed when `t` ends, under whatever name it has. */
export async function create(t, api, collection, input) {
  const created = await api.post(`/${collection}`, input);
  async function stop() {
    const all = (await api.get(`/${collection}`))[collection];
    for (const { name } of all.filter(({ id }) => id === created.id)) {
      await api.delete(`/${collection}/${encodeURIComponent(name)}`);
    }
  }
  await own(t, { stop });
  return created;
}

/** Starts a fake provider with these `options`, and adds it, with `settings`, until `t` ends. */
export async function addProvider(t, api, name, options = {}, settings = {}) {
  const provider = await own(t, startProvider(options));
  await create(t, api, "providers", { name, ...provider.config, ...settings });
  return provider;
}

let fakes = 0;

/** A chat, whose turn is stopped when `t` ends, with a new fake provider, and that one's `name`. */
export async function chatWithFake(t, api, options, settings) {
  fakes += 1;
  const name = `fake-${fakes}`;
  const provider = await addProvider(t, api, name, options, settings);
  return { name, provider, chat: await own(t, newChat(api, { provider: name })) };
}

/** A call for a scripted reply, of a tool whose name and server need no escaping. */
export function callOf(tool, args = {}, server = "peer") {
  return { name: `mcp__${server}__${tool}`, arguments: args };
}

/** A scripted reply with nothing but these calls. */
export function calling(...calls) {
  return { calls };
}

/** Demands that the chat still works: the provider takes its history, and answers. */
export async function assertGoesOn(chat) {
  const turn = await chat.say("Still there?");
  // A message that got no answer may be joined to the next.
  const answer = /^You said: .*Still there\?$/s;
  assert.match(turn.answer?.text ?? "", answer, JSON.stringify(turn.messages));
}
