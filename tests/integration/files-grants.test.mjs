// A grant reads what its call names, adds files to its chat, and can do nothing else.
import assert from "node:assert/strict";
import test from "node:test";
import { serverPath } from "../support/api.mjs";
import { textResult } from "../support/content.mjs";
import {
  assertHolds,
  chatWithFiles,
  fileNames,
  filesOn,
  listFiles,
  mebibyte,
  unfinishedBody,
} from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import {
  addFileServer,
  assertCode,
  filesExtension,
  Grant,
  grantKinds,
  holdCall,
  structured,
} from "../support/grants.mjs";
import { request } from "../support/http.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;
const contents = { "акт 1.txt": "Signed.", "private.txt": "Not for tools." };

/** A chat with `contents`, whose open call names the first of them. */
async function setUp(t, options, args = { file: "акт 1.txt" }) {
  const server = await addFileServer(t, gateway, options);
  const fake = await chatWithFiles(t, admin, contents);
  return { server, ...fake, ...(await holdCall(fake, server, args)) };
}

for (const options of grantKinds) {
  const { form, era, transport } = options;
  test(`${form}, ${era}, ${transport}: a tool reads an attachment and adds a file`, async (t) => {
    const started = Date.now();
    const { chat, call, grant, finish } = await setUp(t, options);
    const { url, token, expires_at: expiry, ...rest } = grant.fields;
    assert.deepEqual([url, rest], [`${patchbay.url}/files/v1/`, {}]);
    assert.match(token, /^pbf_[0-9a-f]{40}$/);
    assert.match(expiry, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/);
    const issued = Date.parse(expiry) - (120 + 15 * 60) * 1000;
    assert.ok(issued >= started - 1000 && issued <= Date.now() + 1000, expiry);
    assert.deepEqual(call.params.arguments, { file: "акт 1.txt" });
    assert.equal((await admin.get(serverPath("peer", "tools"))).fileDelivery, form);

    assert.equal(await grant.read("акт 1.txt"), "Signed.");
    await grant.assertCannotRead("private.txt");
    assert.deepEqual(await grant.write("итог.txt", "Checked."), {
      name: "итог.txt",
      link: `patchbay://files/${encodeURIComponent("итог.txt")}`,
      mimeType: "text/plain",
      size: 8,
    });
    const { card, told } = await finish();
    const block = card.content.find(({ file }) => file);
    assert.deepEqual([block.type, block.isLate, card.awaitsFiles], ["file", false, false]);
    assert.deepEqual([block.text, block.isCut], ["Checked.", false]);
    await assertHolds(chat, block.file, "Checked.");
    assert.match(told, /итог\.txt/);
    await grant.assertEnded();
  });
}

test("a name counts as a whole value at any depth, however it is escaped", async (t) => {
  const escaped = '{"a":[{"b":["\\u0430кт 1.txt"]}],"private.txt":"see private.txt"}';
  const { grant } = await setUp(t, {}, escaped);
  assert.equal(await grant.read("акт 1.txt"), "Signed.");
  await grant.assertCannotRead("private.txt");
});

test("HEAD and Range work", async (t) => {
  const { grant } = await setUp(t);
  const head = await grant.request("HEAD", "акт 1.txt");
  assert.deepEqual([head.status, head.headers["content-length"], head.text], [200, "7", ""]);
  const ask = (range) => grant.request("GET", "акт 1.txt", { headers: { range } });
  const { status, headers, text } = await ask("bytes=1-3");
  assert.deepEqual([status, headers["content-range"], text], [206, "bytes 1-3/7", "ign"]);
  assertCode(await ask("bytes=7-"), 416, "invalid");
});

test("writing overwrites nothing, and the grant can read what it wrote", async (t) => {
  const { chat, files, grant, finish } = await setUp(t);
  const { name, link } = await grant.write("private.txt", unfinishedBody("Mine.").end());
  assert.deepEqual([name, await grant.read(name)], ["private (2).txt", "Mine."]);
  await grant.assertCannotRead("private.txt");
  assert.ok((await grant.request("DELETE", "акт 1.txt")).status >= 400);

  const { card } = await finish({ content: [{ type: "resource_link", uri: link, name }] });
  const blocks = card.content.map(({ type, file }) => [type, file.name]);
  assert.deepEqual(blocks, [["resource_link", name]]);
  const made = (await listFiles(chat)).at(-1);
  assert.deepEqual([made.name, made.source, made.messageId], [name, "tool", card.id]);
  for (const [original, text] of Object.entries(contents)) {
    await assertHolds(chat, files[original], text);
  }
});

test("of a long text that a tool writes, the model gets only the start", async (t) => {
  const { grant, finish } = await setUp(t);
  await grant.write("long.txt", "A line.\n".repeat(10_000));
  const { told } = await finish();
  assert.ok(told.includes("A line.") && told.length < 5000, `${told.length} characters`);
});

test("a link to a file that the call did not write gives nothing of it away", async (t) => {
  const { finish } = await setUp(t);
  const link = { type: "resource_link", uri: "patchbay://files/private.txt", name: "x" };
  const { card, told } = await finish({ content: [link] });
  assert.deepEqual(filesOn(card), []);
  assert.doesNotMatch(told, /Not for tools/);
});

test("a file stays on the card of a call that then fails", async (t) => {
  const { call, grant, over } = await setUp(t);
  await grant.write("partial.txt", "So far.");
  call.error(-32603, "Out of paper");
  const { card, told } = await over();
  assert.equal(filesOn(card)[0].name, "partial.txt");
  assert.match(told, /partial\.txt/);
  await grant.assertEnded();
});

test("another chat's file is out of reach, even if the call names it", async (t) => {
  const other = await chatWithFiles(t, admin, { "foreign.txt": "Theirs.", "акт 1.txt": "Theirs." });
  const { grant } = await setUp(t, {}, { files: ["foreign.txt", "акт 1.txt"] });
  await grant.assertCannotRead("foreign.txt");
  await grant.assertCannotRead(String(other.files["foreign.txt"].id));
  assert.equal(await grant.read("акт 1.txt"), "Signed.");
  await grant.write("made.txt", "");
  assert.deepEqual(await fileNames(other.chat), ["foreign.txt", "акт 1.txt"]);
});

test("a name that is a path is refused", async (t) => {
  const { chat, grant } = await setUp(t);
  const names = ["..", "%2e%2E", ".", "../private.txt", "..%2Fprivate.txt", "a%5Cb", "%2Fa", "a/b"];
  for (const name of names) {
    for (const method of ["GET", "PUT"]) {
      const body = method === "PUT" ? "text" : undefined;
      const answer = await grant.request(method, "", { path: `/files/v1/${name}`, body });
      assertCode(answer, 400, "invalid");
    }
  }
  assert.deepEqual(await fileNames(chat), Object.keys(contents));
});

test("no other key opens /files/v1, and a grant's opens nothing else", async (t) => {
  const { chat, grant } = await setUp(t);
  const apiToken = await patchbay.createToken("scripts", "api");
  for (const token of [
    `pbf_${"0".repeat(40)}`,
    grant.token.slice(0, -1),
    gateway.token,
    apiToken,
  ]) {
    await new Grant({ url: grant.url, token }).assertEnded();
  }
  assertCode(await request(`${grant.url}private.txt`), 401, "unauthorized");
  const api = patchbay.api.withToken(grant.token);
  assertCode(await api.request("GET", `${chat.path}/files`), 401, "unauthorized");
  const wire = Object.assign(gateway.wire("modern"), { token: grant.token });
  assert.equal((await wire.request("tools/list")).status, 401);
});

test("a grant writes at most 256 files, of at most 2 GiB", async (t) => {
  const { chat, grant, finish } = await setUp(t);
  await finish(structured({ job_id: "a17" }));
  const huge = { body: unfinishedBody(), headers: { "content-length": 2048 * mebibyte + 1 } };
  assertCode(await grant.request("PUT", "huge", huge), 413, "too_large", /2 GiB/);
  for (let count = 0; count < 256; count += 1) {
    await grant.write(`page ${count}.txt`, "");
  }
  assertCode(await grant.request("PUT", "more", { body: "" }), 413, "too_large", /256/);
  assert.equal((await listFiles(chat)).filter(({ source }) => source === "tool").length, 256);
});

const endings = {
  "Stop is pressed": ({ chat }) => chat.stop(),
  "its chat is deleted": ({ chat }) => chat.remove(),
  "its server is switched off": () => gateway.edit("peer", { isActive: false }),
  "its server is removed": () => admin.delete(serverPath("peer")),
};

for (const [when, end] of Object.entries(endings)) {
  test(`a grant ends when ${when}`, async (t) => {
    const held = await setUp(t);
    await end(held);
    await held.grant.ended();
  });
}

test("a write that is under way when Stop is pressed adds no file", async (t) => {
  const { chat, grant } = await setUp(t);
  const body = unfinishedBody("Half");
  const failure = assert.rejects(grant.write("half.txt", body));
  await grant.read("акт 1.txt");
  await chat.stop();
  body.end(" and the rest");
  await failure;
  assert.deepEqual(await fileNames(chat), Object.keys(contents));
});

test("after SIGTERM a running call can still read and write", async (t) => {
  const { chat, grant, finish } = await setUp(t);
  const api = patchbay.api.withToken(await patchbay.createToken("watcher", "api"));
  const terminating = patchbay.terminate();
  await waitFor("new turns to be refused", async () => {
    const { status } = await api.request("POST", `${chat.path}/messages`, { text: "Hi" });
    return status === 503;
  });
  await grant.write("last.txt", await grant.read("акт 1.txt"));
  const { card } = await finish();
  await terminating;
  await patchbay.start();
  await assertHolds(chat, filesOn(card)[0], "Signed.");
});

test("a server that offers both forms gets _meta, and is not bound", async (t) => {
  const capabilities = { tools: {}, extensions: { [filesExtension]: {} } };
  const { server, call } = await setUp(t, { form: "binding", capabilities });
  assert.equal(await new Grant(call.params._meta[filesExtension]).read("акт 1.txt"), "Signed.");
  assert.deepEqual(server.received("tools/call"), [call]);
  assert.deepEqual(await gateway.wire("modern", "peer").toolNames(), ["echo", "hold"]);
});

for (const era of ["legacy", "modern"]) {
  test(`a ${era} gateway call carries no grant, not even its caller's own`, async (t) => {
    const server = await addFileServer(t, gateway, { era });
    const own = { [filesExtension]: { url: `${patchbay.url}/files/v1/`, token: "made-up" } };
    for (const meta of [undefined, own]) {
      const { result } = await gateway.wire(era, "peer").call("echo", { message: "hi" }, meta);
      assert.deepEqual(result.content, textResult("Echo: hi").content);
    }
    await admin.post(serverPath("peer", "call"), { name: "echo", arguments: {} });
    assert.deepEqual(server.received("tools/call").map(server.given), Array(3).fill(undefined));
  });
}
