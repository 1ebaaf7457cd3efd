// Approvals outside chats: on /mcp, and when a tool is tried through the API.
import assert from "node:assert/strict";
import test from "node:test";
import { assertRefused, serverPath } from "../support/api.mjs";
import { decide, pendingApprovals } from "../support/chat.mjs";
import { eras } from "../support/clients.mjs";
import { textOf, tool } from "../support/content.mjs";
import { startGateway } from "../support/gateway.mjs";
import { startMock } from "../support/mock.mjs";
import { Wire } from "../support/wire.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;

function addPeer(t, settings) {
  const starting = startMock({ tools: ["echo", "hold", "read"].map(tool) });
  return gateway.add(t, "peer", starting, { alwaysAskTools: ["echo"], ...settings });
}

for (const era of eras) {
  test(`a ${era} client's call waits for a person, and its other calls do not`, async (t) => {
    const mock = await addPeer(t);
    const client = await gateway.client(t, era);
    const waiting = client.call("mcp__peer__echo", { message: "please" });
    const [approval] = await pendingApprovals(admin, 1);
    const { id, time, argumentBytes, ...shown } = approval;
    assert.deepEqual(shown, {
      server: "peer",
      tool: "echo",
      arguments: '{"message":"please"}',
      files: [],
      canRemember: false,
      chatId: null,
      messageId: null,
      token: "tests",
    });
    assert.equal(textOf(await client.call("mcp__peer__read")), "read");
    assert.equal(mock.received("tools/call").length, 1);
    await decide(admin, approval, "once");
    assert.equal(textOf(await waiting), "Echo: please");
  });

  test(`a ${era} client that cancels its call withdraws the approval`, async (t) => {
    const mock = await addPeer(t);
    const client = await gateway.client(t, era);
    const abort = new AbortController();
    const waiting = client.call("mcp__peer__echo", {}, { signal: abort.signal });
    await pendingApprovals(admin, 1);
    abort.abort();
    await assert.rejects(waiting);
    await pendingApprovals(admin, 0);
    assert.deepEqual(mock.received("tools/call"), []);
  });
}

test("every endpoint asks, also after a rename, and a refusal is an error", async (t) => {
  const mock = await addPeer(t, { isTrusted: true });
  await gateway.edit("peer", { name: "renamed" });
  const endpoints = [
    [patchbay.mcpUrl(), "mcp__renamed__echo"],
    [patchbay.mcpUrl("renamed"), "echo"],
    [patchbay.agentUrl("Assistant"), "mcp__renamed__echo"],
  ];
  for (const [url, name] of endpoints) {
    const reply = new Wire("modern", url, gateway.token).startCall(name);
    const [approval] = await pendingApprovals(admin, 1);
    await decide(admin, approval, "decline");
    const { error } = await reply.over();
    assert.equal(error.code, -32603);
    assert.match(error.message, /declin/i);
  }
  assert.deepEqual(mock.received("tools/call"), []);
  assert.equal((await admin.get("/audit?limit=1")).calls[0].outcome, "denied");
});

test("the wait does not count against the timeout", async (t) => {
  await addPeer(t, { timeoutSeconds: 1 });
  const wire = gateway.wire("modern", "peer");
  const patient = wire.startCall("echo", { message: "late" });
  const [approval] = await pendingApprovals(admin, 1);
  assert.equal((await wire.call("hold")).error.code, -32603);
  await decide(admin, approval, "once");
  assert.equal(textOf((await patient.over()).result), "Echo: late");
});

test("large arguments wait on disk, and arrive whole", async (t) => {
  const mock = await addPeer(t);
  const padding = "x".repeat(2 * 2 ** 20);
  const reply = gateway.wire("modern", "peer").startCall("echo", { message: "big", padding });
  const [approval] = await pendingApprovals(admin, 1);
  assert.equal(approval.arguments.length, 16 * 1024);
  assert.ok(approval.argumentBytes > padding.length);
  await decide(admin, approval, "once");
  assert.equal(textOf((await reply.over()).result), "Echo: big");
  assert.ok(mock.received("tools/call")[0].params.arguments.padding === padding);
});

test("a person's own try runs, and a script's waits", async (t) => {
  await addPeer(t);
  const path = serverPath("peer", "call");
  const call = { name: "echo", arguments: { message: "try" } };
  for (const person of [admin, await patchbay.setUp()]) {
    assert.equal(textOf((await person.post(path, call)).result), "Echo: try");
  }
  const script = patchbay.api.withToken(await patchbay.createToken("script", "api"));
  const waiting = script.post(path, call);
  const [approval] = await pendingApprovals(admin, 1);
  const answer = { decision: "once" };
  assertRefused(await script.request("POST", `/approvals/${approval.id}`, answer), 403);
  await decide(admin, approval, "once");
  assert.equal(textOf((await waiting).result), "Echo: try");
});

test("a waiting call does not run once its token is revoked", async (t) => {
  const mock = await addPeer(t);
  const { id, token } = await admin.post("/tokens", { name: "leaked" });
  const reply = new Wire("modern", patchbay.mcpUrl("peer"), token).startCall("echo");
  const [approval] = await pendingApprovals(admin, 1);
  await admin.delete(`/tokens/${id}`);
  await admin.request("POST", `/approvals/${approval.id}`, { decision: "once" });
  await reply.over();
  assert.deepEqual(mock.received("tools/call"), []);
});
