// A grant's key and address go to its server and nowhere else, even when the server repeats them.
import assert from "node:assert/strict";
import test from "node:test";
import { serverPath } from "../support/api.mjs";
import { callOf } from "../support/chat.mjs";
import { textResult } from "../support/content.mjs";
import { assertHolds, chatWithFiles, filesOn, runCall } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, Grant, holdCall, structured } from "../support/grants.mjs";
import { storedBytes } from "../support/stored-bytes.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;

const sentence = ({ url, token }) => `Fetched ${url}a.txt with ${token}.`;
const cleaned = "Fetched patchbay://files/a.txt with [hidden].";

function assertAbsent(text, secrets, place) {
  const unescaped = text.replaceAll("\\", "");
  for (const secret of secrets) {
    assert.ok(!unescaped.includes(secret), `${secret} is in ${place}`);
  }
}

/** Demands that the key and the address are in nothing that a model or a person can get at. */
async function assertKeptSecret({ token, url }, { chat, provider }, turn) {
  await gateway.quiet();
  const places = {
    "the model's requests": provider.requests.map(({ text }) => text),
    "the events": turn.events,
    "the export": await admin.get(`${chat.path}/export?format=json`),
    "the server's log": await admin.get(serverPath("peer", "log")),
    "the audit": await admin.get("/audit"),
    "Patchbay's output": [patchbay.process.stdout, patchbay.process.stderr],
  };
  for (const [place, content] of Object.entries(places)) {
    assertAbsent(JSON.stringify(content), [token.slice(-30), url], place);
  }
  // A job's own record has the bare address, so that it is still replaced after a restart.
  assertAbsent(
    await storedBytes(patchbay),
    [token.slice(-30), `${url}a.txt`],
    "the data directory",
  );
}

async function setUp(t, options) {
  const server = await addFileServer(t, gateway, options);
  const fake = await chatWithFiles(t, admin, { "a.txt": "A" });
  return { fake, ...(await holdCall(fake, server, { file: "a.txt" })) };
}

function escaping(plain, escaped) {
  return (call, text) => {
    const result = JSON.stringify({ ...textResult(text), structuredContent: { text } });
    call.rawResult(result.replaceAll(plain, escaped));
  };
}

/** Each answers a call with `text` somewhere in the answer. */
const echoes = {
  text: (call, text) => call.say(text),
  "a tool's error": (call, text) => call.result({ ...textResult(text), isError: true }),
  "a JSON-RPC error": (call, text) => call.error(-32603, text, { text }),
  structure: (call, text) => call.result(structured({ [text]: [{ text }] })),
  "a text resource": (call, text) => {
    call.result({ content: [{ type: "resource", resource: { uri: text, text } }] });
  },
  "a link's labels": (call, text) => {
    const labels = { uri: text, name: text, description: text, mimeType: text };
    call.result({ content: [{ type: "resource_link", ...labels }] });
  },
  "JSON with escaped slashes": escaping("/", "\\/"),
  "JSON with Unicode escapes": escaping("pbf_", "pbf\\u005f"),
};

for (const [where, echo] of Object.entries(echoes)) {
  test(`an echo in ${where} is replaced`, async (t) => {
    const { fake, call, grant, over } = await setUp(t, { form: "binding" });
    echo(call, sentence(grant));
    const { turn, told } = await over();
    assert.ok(told.includes(cleaned), told);
    await assertKeptSecret(grant, fake, turn);
  });
}

test("echoes all through a long text are replaced in its file", async (t) => {
  const { fake, grant, finish } = await setUp(t);
  const { turn, card } = await finish(textResult(sentence(grant).repeat(5000)));
  await assertHolds(fake.chat, filesOn(card)[0], cleaned.repeat(5000));
  await assertKeptSecret(grant, fake, turn);
});

test("an echo in progress and in a child's log is replaced", async (t) => {
  const { fake, turn, call, grant, finish } = await setUp(t, { transport: "stdio" });
  const { progressToken } = call.params._meta;
  call.notify("notifications/progress", { progressToken, progress: 1, message: sentence(grant) });
  call.channel.send(sentence(grant));
  const shown = await waitFor("progress", () =>
    turn.received("call").find(({ message }) => message),
  );
  assert.equal(shown.message, cleaned);
  assert.ok((await gateway.logLine("peer", /Fetched/)).text.includes(cleaned));
  await finish();
  await assertKeptSecret(grant, fake, turn);
});

test("an echo in the refusal to bind is replaced", async (t) => {
  const server = await addFileServer(t, gateway, { form: "binding" });
  server.calls.init_session = (call) => call.error(-32602, sentence(call.params.arguments));
  const fake = await chatWithFiles(t, admin);
  const { turn, told } = await runCall(fake, callOf("echo"));
  assert.ok(told.includes(cleaned), told);
  const [binding] = server.received("tools/call");
  await assertKeptSecret(new Grant(binding.params.arguments), fake, turn);
});

test("a job's key is not stored, and is replaced when a later call repeats it", async (t) => {
  const server = await addFileServer(t, gateway);
  const fake = await chatWithFiles(t, admin);
  const { grant, finish } = await holdCall(fake, server);
  await finish(structured({ status: "working", job_id: 17 }));
  server.calls.echo = (call) => call.say(sentence(grant));
  const { turn, told } = await runCall(fake, callOf("echo"));
  assert.equal(told, cleaned);
  await assertKeptSecret(grant, fake, turn);
});

test("an echo in the name of a written file is replaced", async (t) => {
  const { fake, grant, finish } = await setUp(t);
  await grant.write(`${grant.token}.txt`, "Named after the key.");
  const { turn, card } = await finish();
  assert.equal(filesOn(card).length, 1);
  await assertKeptSecret(grant, fake, turn);
});

test("an echo inside a written file reaches the model neither as preview nor when read", async (t) => {
  const { fake, grant, finish } = await setUp(t);
  await grant.write("debug.log", sentence(grant));
  const { card, told } = await finish();
  assert.ok(told.includes(cleaned) && !JSON.stringify(card).includes(grant.token), told);
  const reading = { name: "read_chat_file", arguments: { name: "debug.log" } };
  assert.equal((await runCall(fake, reading)).told, cleaned);
});
