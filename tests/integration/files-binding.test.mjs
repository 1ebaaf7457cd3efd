// The binding tool is Patchbay's alone, and a bound session serves one chat.
import assert from "node:assert/strict";
import test from "node:test";
import { assertRefused, serverPath } from "../support/api.mjs";
import { addProvider, calling, callOf, newChat } from "../support/chat.mjs";
import { eras } from "../support/clients.mjs";
import { textResult } from "../support/content.mjs";
import { assertHolds, chatWithFiles, listFiles, runCall, upload } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, holdCall } from "../support/grants.mjs";

const gateway = await startGateway(test);
const { admin } = gateway;

function addBinder(t, options) {
  return addFileServer(t, gateway, { form: "binding", ...options });
}

function calledTools(server) {
  return server.received("tools/call").map(({ params }) => params.name);
}

for (const bindingTool of ["init_session", "init_eva_session"]) {
  test(`${bindingTool} is in no list, and nobody else can call it`, async (t) => {
    const server = await addBinder(t, { bindingTool });
    const alias = `mcp__peer__${bindingTool}`;
    const aliases = ["mcp__peer__echo", "mcp__peer__hold"];
    for (const era of eras) {
      const [merged, direct] = [gateway.wire(era), gateway.wire(era, "peer")];
      assert.deepEqual(await merged.toolNames(), aliases);
      assert.deepEqual(await direct.toolNames(), ["echo", "hold"]);
      assert.match((await merged.call(alias)).error.message, /Unknown tool/);
      assert.match((await direct.call(bindingTool)).error.message, /Unknown tool/);
    }
    const lists = [
      await admin.get(serverPath("peer", "tools")),
      await gateway.act("peer", "discover"),
    ];
    for (const { tools, fileDelivery } of lists) {
      assert.deepEqual([tools.map(({ alias }) => alias), fileDelivery], [aliases, "binding"]);
    }
    assert.equal((await gateway.patchbay.status("peer")).toolCount, 2);
    const tried = await admin.request("POST", serverPath("peer", "call"), { name: bindingTool });
    assertRefused(tried, 404, /Unknown tool/);

    const fake = await chatWithFiles(t, admin);
    assert.equal((await runCall(fake, callOf(bindingTool))).card.state, "failed");
    assert.deepEqual(fake.provider.lastRequest.toolNames, aliases);
    await runCall(fake, callOf("echo"));
    assert.deepEqual(calledTools(server), [bindingTool, "echo"]);
  });
}

test("the binding tool cannot be called before anything is listed", async (t) => {
  const server = await addBinder(t);
  await gateway.patchbay.restart();
  const { error } = await gateway.wire("modern", "peer").call("init_session");
  assert.match(error.message, /Unknown tool/);
  assert.deepEqual(calledTools(server), []);
});

for (const transport of ["json", "stdio"]) {
  test(`${transport}: a chat's calls take turns on its own session, bound anew`, async (t) => {
    const server = await addBinder(t, { transport });
    const { chat, provider } = await chatWithFiles(t, admin, { "a.txt": "A", "b.txt": "B" });
    provider.script(calling(callOf("hold", { file: "a.txt" }), callOf("hold", { file: "b.txt" })));
    const turn = await chat.start("Go");
    const first = await server.held();

    await gateway.wire("modern", "peer").call("echo");
    await admin.post(serverPath("peer", "call"), { name: "echo", arguments: {} });
    const unbound = server.received("tools/call").slice(-2);
    assert.deepEqual(unbound.map(server.given), [undefined, undefined]);
    const other = await holdCall(await chatWithFiles(t, admin), server);
    assert.notEqual(other.call.session, first.session);
    await other.finish();

    async function serve(call) {
      const grant = server.grantOf(call);
      const { file } = call.params.arguments;
      await grant.read(file);
      await grant.assertCannotRead(file === "a.txt" ? "b.txt" : "a.txt");
      call.say("Read.");
      return grant;
    }
    const firstGrant = await serve(first);
    await serve(await server.held());
    assert.deepEqual((await turn.over()).callStates, ["done", "done"]);
    await firstGrant.assertEnded();
    const own = server.received("tools/call").filter(({ session }) => session === first.session);
    const order = own.map(({ params }) => params.name);
    assert.deepEqual(order, ["init_session", "hold", "init_session", "hold"]);
  });
}

for (const options of [
  { expiredSessionStatus: 404 },
  { expiredSessionStatus: 400 },
  { transport: "stdio" },
]) {
  const what = options.transport ?? `HTTP ${options.expiredSessionStatus}`;
  test(`${what}: after the server restarts, the new session is bound`, async (t) => {
    const server = await addBinder(t, options);
    const fake = await chatWithFiles(t, admin, { "a.txt": "A" });
    const before = await holdCall(fake, server);
    await before.finish();
    await server.restart();
    if (options.transport) {
      await gateway.lost("peer");
    }
    const after = await holdCall(fake, server, { file: "a.txt" });
    assert.notEqual(after.call.session, before.call.session);
    assert.equal(await after.grant.read("a.txt"), "A");
    assert.equal((await after.finish()).card.state, "done");
  });
}

test("a session that is lost right after binding never runs the call unbound", async (t) => {
  const server = await addBinder(t);
  const bind = server.calls.init_session;
  server.calls.init_session = (call) => {
    server.calls.init_session = bind;
    server.sessions.delete(call.session);
    bind(call);
  };
  const { call } = await holdCall(await chatWithFiles(t, admin, { "a.txt": "A" }), server, {
    file: "a.txt",
  });
  assert.equal(await server.grantOf(call).read("a.txt"), "A");
});

for (const [how, refuse] of Object.entries({
  "a tool's error": (call) => call.result({ ...textResult("Out of seats"), isError: true }),
  "a JSON-RPC error": (call) => call.error(-32603, "Out of seats"),
})) {
  test(`when binding ends in ${how}, the call fails and does not run`, async (t) => {
    const server = await addBinder(t);
    server.calls.init_session = refuse;
    const { card, told } = await runCall(await chatWithFiles(t, admin), callOf("echo"));
    assert.deepEqual([card.state, calledTools(server)], ["failed", ["init_session"]]);
    assert.match(told, /Out of seats/);
  });
}

test("a binding server that keeps no sessions is refused in chats, with the way out", async (t) => {
  const server = await addBinder(t, { era: "modern" });
  const { card } = await runCall(await chatWithFiles(t, admin), callOf("echo"));
  assert.deepEqual([card.state, calledTools(server)], ["failed", []]);
  assert.match(card.text, /_meta/);
  assert.ok((await gateway.wire("modern", "peer").call("echo")).result);
});

test("of 50 chats at once, no call ever sees another chat's file", async (t) => {
  const server = await addBinder(t);
  const provider = await addProvider(t, admin, "crowd");
  const numbers = Array.from({ length: 50 }, (_, number) => number);
  const all = (make) => Promise.all(numbers.map(make));
  const chats = await all(async (number) => {
    const chat = await newChat(admin, { provider: "crowd" });
    await upload(chat, "same.txt", `Of chat ${number}`);
    await upload(chat, `only ${number}.txt`, "Private");
    return chat;
  });
  provider.fallback = ({ prompt, results }) => {
    const number = Number.parseInt(prompt, 10);
    const args = { number, file: "same.txt", foreign: `only ${(number + 1) % 50}.txt` };
    return results.length > 0 ? "Done." : calling(callOf("hold", args), callOf("hold", args));
  };
  const turns = await all((number) => chats[number].start(`${number}`));

  const chatOfSession = new Map();
  for (const round of ["first", "second"]) {
    // Every chat is bound before any call uses its grant.
    const calls = await all(() => server.held());
    await all(async (index) => {
      const call = calls[index];
      const { number, file, foreign } = call.params.arguments;
      assert.equal(chatOfSession.get(call.session) ?? number, number);
      chatOfSession.set(call.session, number);
      const grant = server.grantOf(call);
      await grant.assertCannotRead(foreign);
      await grant.write(`${round}.txt`, await grant.read(file));
      call.say("Copied.");
    });
  }
  assert.equal(chatOfSession.size, 50);
  await all(async (number) => {
    assert.deepEqual((await turns[number].over()).callStates, ["done", "done"]);
    const made = (await listFiles(chats[number])).filter(({ source }) => source === "tool");
    assert.equal(made.length, 2);
    for (const file of made) {
      await assertHolds(chats[number], file, `Of chat ${number}`);
    }
  });
});
