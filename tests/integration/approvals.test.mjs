import assert from "node:assert/strict";
import test from "node:test";
import { assertRefused, serverPath } from "../support/api.mjs";
import {
  assertGoesOn,
  calling,
  callOf,
  chatWithFake,
  create,
  decide,
  newChat,
  pendingApprovals,
} from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { tool } from "../support/content.mjs";
import { startGateway } from "../support/gateway.mjs";
import { startMock } from "../support/mock.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;
const browser = await patchbay.setUp();

/** A chat beside an untrusted server. */
async function setUp(t, settings) {
  const tools = ["echo", "hold", "erase"].map(tool);
  const mock = await gateway.add(t, "peer", startMock({ tools }), settings);
  const { provider, chat } = await chatWithFake(t, admin);

  /** Starts a turn in which the model makes these calls. */
  function ask(calls, where = chat) {
    provider.script({ calls });
    return where.start("Go");
  }

  async function assertRunsUnasked(call, where) {
    const turn = await ask([call], where);
    assert.deepEqual((await turn.over()).callStates, ["done"]);
  }

  /** Demands that the call asks, and gives this answer. */
  async function answer(call, decision, where) {
    const turn = await ask([call], where);
    await decide(admin, await turn.approval(), decision);
    return turn.over();
  }
  const ran = () => mock.received("tools/call").map(({ params }) => params.arguments.message);
  return { mock, provider, chat, ask, answer, assertRunsUnasked, ran };
}

function echo(message = "hi") {
  return callOf("echo", { message });
}

test("an untrusted server's call waits, in plain sight, until a person allows it", async (t) => {
  const { chat, ask, answer, ran } = await setUp(t);
  const turn = await ask([echo()]);
  const approval = await turn.approval();
  const { id, time, ...shown } = approval;
  assert.deepEqual(shown, {
    server: "peer",
    tool: "echo",
    arguments: '{"message":"hi"}',
    argumentBytes: 16,
    files: [],
    canRemember: true,
    chatId: chat.id,
    messageId: turn.calls[0].id,
    token: null,
  });
  assert.deepEqual(await browser.get("/approvals"), { approvals: [approval] });
  assert.deepEqual(ran(), []);

  await decide(browser, approval, "once");
  assert.deepEqual((await turn.over()).callStates, ["done"]);
  assertRefused(await browser.request("POST", `/approvals/${id}`, { decision: "once" }), 404);
  await answer(echo("again"), "once");
  assert.deepEqual(ran(), ["hi", "again"]);
});

test("a declined call does not run, and the model is told", async (t) => {
  const { provider, chat, answer, ran } = await setUp(t);
  const turn = await answer(echo(), "decline");
  assert.deepEqual([turn.callStates, ran()], [["declined"], []]);
  assert.match(provider.lastRequest.results[0].text, /declin/i);
  assert.equal((await admin.get("/audit?limit=1")).calls[0].outcome, "denied");
  await assertGoesOn(chat);
});

test("two calls of one tool are decided one by one, across a reload", async (t) => {
  const { chat, ask, ran } = await setUp(t);
  const closed = await ask([echo("first"), echo("second")]);
  const [first, second] = await pendingApprovals(admin, 2);
  await decide(admin, second, "once");
  await waitFor("the second call to end", () => closed.callStates[1] === "done");
  await closed.hangUp();

  const reloaded = await chat.follow();
  assert.deepEqual(await reloaded.approval(), first);
  assert.deepEqual(reloaded.callStates, ["calling", "done"]);
  await decide(admin, first, "decline");
  assert.deepEqual((await reloaded.over()).callStates, ["declined", "done"]);
  assert.deepEqual(ran(), ["second"]);
});

test("a trusted server's call does not wait for another's approval", async (t) => {
  const { ask } = await setUp(t);
  await gateway.add(t, "own", startMock(), { isTrusted: true });
  const turn = await ask([echo(), callOf("echo", {}, "own")]);
  await waitFor("the trusted call to end", () => turn.callStates[1] === "done");
  await pendingApprovals(admin, 1);
});

test('"for this chat" covers that tool in that chat, and nothing else', async (t) => {
  const { ask, answer, assertRunsUnasked } = await setUp(t);
  const turn = await ask([echo(), echo(), callOf("erase")]);
  await decide(admin, (await pendingApprovals(admin, 3))[0], "chat");
  const [left] = await pendingApprovals(admin, 1);
  assert.equal(left.tool, "erase");
  await decide(admin, left, "decline");
  assert.deepEqual((await turn.over()).callStates, ["done", "done", "declined"]);

  await assertRunsUnasked(echo());
  await answer(echo(), "decline", await newChat(admin));
  assert.deepEqual(await admin.get("/allowances"), { allowances: [] });
});

test('"for this chat" also covers the calls that were queued behind it', async (t) => {
  const { ask } = await setUp(t);
  const turn = await ask(Array(12).fill(echo()));
  await decide(admin, await turn.approval(), "chat");
  assert.deepEqual((await turn.over()).callStates, Array(12).fill("done"));
});

test("no token can answer an approval, and a wrong answer leaves it pending", async (t) => {
  const { ask, ran } = await setUp(t);
  const { id } = await (await ask([echo()])).approval();
  const send = (api, decision) => api.request("POST", `/approvals/${id}`, { decision });
  for (const token of [gateway.token, await patchbay.createToken("script", "api")]) {
    assertRefused(await send(patchbay.api.withToken(token), "once"), 403);
  }
  assertRefused(await send(browser.withHeaders({ "x-csrf-token": undefined }), "once"), 403);
  assertRefused(await send(admin, "maybe"), 400, /decision/);
  assertRefused(await send(admin, undefined), 400, /decision/);
  await pendingApprovals(admin, 1);
  assert.deepEqual(ran(), []);
});

test("waiting for a person does not count against the timeout", async (t) => {
  const { mock, ask } = await setUp(t, { timeoutSeconds: 1 });
  const turn = await ask([echo(), callOf("hold")]);
  const [patient, timed] = await pendingApprovals(admin, 2);
  await decide(admin, timed, "once");
  await waitFor("the other call to time out", () => turn.callStates[1] === "failed");
  await decide(admin, patient, "once");
  assert.deepEqual((await turn.over()).callStates, ["done", "failed"]);
  assert.equal(mock.received("tools/call").length, 2);
});

const bans = {
  "its tool is disabled": () => gateway.edit("peer", { disabledTools: ["echo"] }),
  "its server is removed": () => admin.delete(serverPath("peer")),
  "the chat's tools are turned off": (chat) => chat.edit({ mode: "disabled" }),
};

for (const [ban, impose] of Object.entries(bans)) {
  test(`a waiting call is withdrawn once ${ban}`, async (t) => {
    const { chat, ask, ran } = await setUp(t);
    const turn = await ask([echo()]);
    await turn.approval();
    await impose(chat);
    assert.deepEqual([(await turn.over()).callStates, ran()], [["failed"], []]);
    await pendingApprovals(admin, 0);
  });

  test(`a call that is allowed a moment after ${ban} does not run`, async (t) => {
    const { chat, ask, ran } = await setUp(t);
    const turn = await ask([echo()]);
    const { id } = await turn.approval();
    await impose(chat);
    await admin.request("POST", `/approvals/${id}`, { decision: "once" });
    assert.deepEqual([(await turn.over()).callStates, ran()], [["failed"], []]);
  });
}

test("long arguments are shown in part, and run whole", async (t) => {
  const { ask, ran } = await setUp(t);
  const message = "я".repeat(50_000);
  const turn = await ask([echo(message)]);
  const approval = await turn.approval();
  assert.equal(approval.argumentBytes, Buffer.byteLength(JSON.stringify({ message })));
  assert.match(approval.arguments, /^\{"message":"я{8000,8192}$/);
  await decide(admin, approval, "once");
  await turn.over();
  assert.ok(ran()[0] === message);
});

test('an "always ask" tool asks in spite of trust and allowances', async (t) => {
  const { ask, answer, assertRunsUnasked } = await setUp(t);
  await answer(echo(), "always");
  await gateway.edit("peer", { isTrusted: true, alwaysAskTools: ["echo"] });
  await assertRunsUnasked(callOf("erase"));
  const { id, canRemember } = await (await ask([echo()])).approval();
  assert.equal(canRemember, false);
  for (const decision of ["chat", "always"]) {
    assertRefused(await admin.request("POST", `/approvals/${id}`, { decision }), 400);
  }
  await pendingApprovals(admin, 1);
});

test("an allowance goes with its server, and not with the name", async (t) => {
  const { answer, assertRunsUnasked } = await setUp(t);
  await answer(echo(), "always");
  await gateway.edit("peer", { name: "renamed" });
  await gateway.add(t, "peer", startMock());
  await assertRunsUnasked(callOf("echo", {}, "renamed"));
  await answer(echo(), "decline");
  await admin.delete(serverPath("renamed"));
  assert.deepEqual(await admin.get("/allowances"), { allowances: [] });
});

test('"always" holds in every chat and agent, and after a kill, until it is revoked', async (t) => {
  const { provider, ask, answer, assertRunsUnasked } = await setUp(t);
  await create(t, admin, "agents", { name: "clerk" });
  const other = await own(t, newChat(admin, { agent: "clerk" }));
  provider.script(calling(echo()));
  const waiting = await other.start("Go");
  await waiting.approval();
  const turn = await ask([echo()]);
  await decide(admin, await turn.approval(), "always");
  await turn.over();
  assert.deepEqual((await waiting.over()).callStates, ["done"]);

  await patchbay.kill();
  await patchbay.start();
  await assertRunsUnasked(echo(), other);
  const [{ id, ...allowance }] = (await admin.get("/allowances")).allowances;
  assert.deepEqual(allowance, { server: "peer", tool: "echo" });
  await admin.delete(`/allowances/${id}`);
  await answer(echo(), "decline", other);
});
