// When a server's tools come from the cache, when they are fetched again, and who is told.
import assert from "node:assert/strict";
import test from "node:test";
import { serverPath } from "../support/api.mjs";
import { own } from "../support/cleanup.mjs";
import { eras } from "../support/clients.mjs";
import { textOf, tool } from "../support/content.mjs";
import { startGateway } from "../support/gateway.mjs";
import { mockKinds, startMock } from "../support/mock.mjs";
import { waitFor } from "../support/wait.mjs";

const listChanged = "notifications/tools/list_changed";
const gateway = await startGateway(test);

function listed() {
  return gateway.wire("modern", "peer").toolNames();
}

async function cached() {
  const { tools } = await gateway.admin.get(serverPath("peer", "tools"));
  return tools.map(({ name }) => name);
}

/** Adds a server with the tool "old", which then has the tool "new" and says nothing of it. */
async function addChangedServer(t, options) {
  const mock = await gateway.add(t, "peer", startMock({ tools: [tool("old")], ...options }));
  mock.tools = [tool("new")];
  return mock;
}

async function listener(t, era, serverName) {
  const wire = gateway.wire(era, serverName);
  if (era === "legacy") {
    await wire.initialize();
  }
  return own(t, wire.listen());
}

test("tools are discovered on connect, and then served from the cache", async (t) => {
  const mock = await addChangedServer(t);
  assert.equal((await gateway.admin.get("/settings")).catalogueSeconds, 300);
  assert.deepEqual(await cached(), ["old"]);
  assert.deepEqual(await listed(), ["old"]);
  assert.deepEqual(await gateway.wire("legacy").toolNames(), ["mcp__peer__old"]);
  assert.equal(mock.received("tools/list").length, 1);
});

test("an expired cache is refreshed at the next request", async (t) => {
  await gateway.configure(t, { catalogueSeconds: 1 });
  await addChangedServer(t);
  await waitFor("the new tool", async () => (await listed()).includes("new"));
});

test("the last good catalogue is served while the server fails", async (t) => {
  await gateway.configure(t, { catalogueSeconds: 1 });
  const mock = await addChangedServer(t);
  let failures = 0;
  mock.methods["tools/list"] = (exchange) => {
    failures += 1;
    exchange.error(-32603, "Out of order");
  };
  await waitFor("a failed refresh", async () => (await listed()) && failures > 0);
  assert.deepEqual(await listed(), ["old"]);
});

test("Discover refreshes the cache on the same session", async (t) => {
  const mock = await addChangedServer(t);
  const found = await gateway.act("peer", "discover");
  assert.deepEqual(found.tools, [
    {
      name: "new",
      alias: "mcp__peer__new",
      enabled: true,
      definition: tool("new"),
      fileParameters: {},
    },
  ]);
  assert.deepEqual([found.resources, found.resourceTemplates, found.prompts], [[], [], []]);
  assert.deepEqual(await listed(), ["new"]);
  assert.equal(mock.received("initialize").length, 1);
});

test("Reconnect opens a new session and refreshes the cache", async (t) => {
  const mock = await addChangedServer(t);
  const { status } = await gateway.act("peer", "reconnect");
  assert.equal(status.state, "connected");
  assert.deepEqual(await cached(), ["new"]);
  assert.equal(mock.received("initialize").length, 2);
  await waitFor("the old session to be ended", () => mock.sessions.size === 1);
});

test("Reconnect clears the cache even when it fails", async (t) => {
  const mock = await addChangedServer(t);
  await mock.stop();
  const { status } = await gateway.act("peer", "reconnect");
  assert.equal(status.state, "failed");
  assert.deepEqual(await cached(), []);
});

test("a child that exits is asked for its tools again when it is restarted", async (t) => {
  const mock = await gateway.add(t, "peer", startMock({ transport: "stdio" }));
  mock.tools.push(tool("new"));
  await mock.restart();
  await gateway.lost("peer");
  const { result } = await gateway.wire("modern", "peer").call("echo", { message: "back" });
  assert.equal(textOf(result), "Echo: back");
  await waitFor("the new tool", async () => (await listed()).includes("new"));
});

for (const options of mockKinds) {
  test(`a ${options.era} server's notice over ${options.transport} reaches all`, async (t) => {
    const mock = await addChangedServer(t, options);
    const streams = [];
    for (const era of eras) {
      streams.push(await listener(t, era), await listener(t, era, "peer"));
    }
    await mock.announceChange();
    await Promise.all(streams.map((stream) => stream.notice(listChanged)));
    assert.deepEqual(await listed(), ["new"]);
  });
}

for (const era of eras) {
  test(`a ${era} server is listened to again after it restarts`, async (t) => {
    const mock = await gateway.add(t, "peer", startMock({ era }));
    await mock.announceChange();
    await waitFor("the refresh", () => mock.received("tools/list").length === 2);
    await mock.restart();
    await gateway.wire("modern", "peer").call("echo");
    mock.tools = [tool("new")];
    await mock.announceChange();
    await waitFor("the new tool", async () => (await listed()).includes("new"));
  });
}

const changes = {
  "adds a server": (t) => gateway.add(t, "another", startMock()),
  "removes a server": () => gateway.admin.delete(serverPath("peer")),
  "renames a server": () => gateway.edit("peer", { name: "renamed" }),
  "turns a server off": () => gateway.edit("peer", { isActive: false }),
  "disables a tool": () => gateway.edit("peer", { disabledTools: ["echo"] }),
  "changes the name style": (t) => gateway.configure(t, { toolNameStyle: "single" }),
};

for (const [name, change] of Object.entries(changes)) {
  test(`listeners are told when the administrator ${name}`, async (t) => {
    await gateway.add(t, "peer", startMock());
    const streams = [await listener(t, "legacy"), await listener(t, "modern")];
    const before = await gateway.wire("modern").toolNames();
    await change(t);
    await Promise.all(streams.map((stream) => stream.notice(listChanged)));
    assert.notDeepEqual(await gateway.wire("modern").toolNames(), before);
  });
}
