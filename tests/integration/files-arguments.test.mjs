// A server that knows nothing of grants gets base64 or a link in place of a file's name.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import { assertRefused, serverPath } from "../support/api.mjs";
import { callOf } from "../support/chat.mjs";
import { textResult, tool } from "../support/content.mjs";
import { chatWithFiles, download, filesOn, mebibyte, runCall } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, assertCode, Grant, holdCall } from "../support/grants.mjs";
import { request } from "../support/http.mjs";
import { mockKinds, startMock } from "../support/mock.mjs";
import { startEverything } from "../support/official-servers.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;

const string = (more) => ({ type: "string", ...more });
const object = (properties) => ({ type: "object", properties });
const array = (items) => ({ type: "array", items });
const holdTaking = (properties) => [{ ...tool("hold"), inputSchema: object(properties) }];

function addOrdinary(t, properties, options, settings) {
  const starting = startMock({ tools: holdTaking(properties), ...options });
  return gateway.add(t, "peer", starting, { isTrusted: true, ...settings });
}

async function inferred() {
  const { tools, fileDelivery } = await admin.get(serverPath("peer", "tools"));
  assert.equal(fileDelivery, "arguments");
  return tools[0].fileParameters;
}

test("the form comes from the format, then the name, then a clear description", async (t) => {
  const parameters = {
    encoded: [{ contentEncoding: "base64" }, "base64"],
    url_bytes: [{ format: "byte" }, "base64"],
    path_of_page: [{ format: "uri" }, "link"],
    location: [{ format: "file-path" }, "path"],
    imageBase64: [{}, "base64"],
    pdf_b64: [{}, "base64"],
    source_url: [{ description: "Not a path." }, "link"],
    href: [{}, "link"],
    filePath: [{}, "path"],
    data: [{ description: "The picture, Base64-encoded." }, "base64"],
    document: [{ description: "URL of the document." }, "link"],
    input: [{ description: "Path to the input." }, "path"],
    file: [{}, "name"],
    image: [{ description: "A URL, or base64 data." }, "name"],
    title: [{ description: "Shown beside the URL." }, "name"],
    curling_sympathy: [{}, "name"],
  };
  const entries = Object.entries(parameters);
  const properties = Object.fromEntries(entries.map(([name, [schema]]) => [name, string(schema)]));
  const nested = { attachments: array(object({ url: string() })), paths: array(string()) };
  const others = { ...nested, url_count: { type: "integer" } };
  await addOrdinary(t, { ...properties, ...others }, { transport: "stdio" });
  assert.deepEqual(await inferred(), {
    ...Object.fromEntries(entries.map(([name, [, form]]) => [name, form])),
    "attachments.url": "link",
    paths: "path",
  });
});

for (const options of mockKinds) {
  test(`base64 reaches a ${options.era} server over ${options.transport}`, async (t) => {
    const content = string({ contentEncoding: "base64" });
    const properties = { attachments: array(object({ name: string(), content })) };
    const server = await addOrdinary(t, properties, options);
    const contents = { "акт.pdf": randomBytes(300_001), "empty.txt": Buffer.alloc(0) };
    const fake = await chatWithFiles(t, admin, contents);
    const names = [...Object.keys(contents), "missing.pdf"];
    const args = { attachments: names.map((name) => ({ name, content: name })) };
    const { call, finish } = await holdCall(fake, server, args);
    const sent = names.map((name) => ({
      name,
      content: contents[name]?.toString("base64") ?? name,
    }));
    assert.ok(JSON.stringify(call.params.arguments) === JSON.stringify({ attachments: sent }));
    const { card } = await finish();
    assert.equal(card.arguments, JSON.stringify(args));
    assert.ok(fake.provider.lastRequest.text.length < 10_000);
  });
}

test("the arguments around a swapped name keep their exact form", async (t) => {
  const server = await addOrdinary(t, { b64: string() });
  const fake = await chatWithFiles(t, admin, { "a.txt": "A" });
  const { call } = await holdCall(
    fake,
    server,
    '{"id":12345678901234567890,"b64":"a.txt","x":1.10}',
  );
  assert.ok(call.text.includes('{"id":12345678901234567890,"b64":"QQ==","x":1.10}'), call.text);
});

test("base64 past the limit on arguments fails the call, and names the limit", async (t) => {
  const server = await addOrdinary(t, { b64: array(string()) });
  const fake = await chatWithFiles(t, admin, { "a.bin": Buffer.alloc(mebibyte) });
  const { card, told } = await runCall(fake, callOf("hold", { b64: Array(49).fill("a.bin") }));
  assert.deepEqual([card.state, server.received("tools/call")], ["failed", []]);
  assert.match(told, /64 MiB/);
});

test("a link reads one file while the call lasts, and reaches no model", async (t) => {
  const server = await addOrdinary(t, { url: string(), title: string() });
  const contents = { "акт #1.txt": "Signed.", "title.txt": "Only its name was asked for." };
  const fake = await chatWithFiles(t, admin, contents);
  const { call, finish } = await holdCall(fake, server, { url: "акт #1.txt", title: "title.txt" });
  const { url: link, title } = call.params.arguments;
  const token = new URL(link).searchParams.get("token");
  const url = `${patchbay.url}/files/v1/`;
  const name = encodeURIComponent("акт #1.txt");
  assert.deepEqual([link, title], [`${url}${name}?token=${token}`, "title.txt"]);
  assert.equal((await request(link)).text, "Signed.");

  const grant = new Grant({ url, token });
  await grant.assertCannotRead("title.txt");
  assertCode(await request(link, { method: "PUT", body: "Forged." }), 403, "forbidden");
  assertCode(await grant.request("PUT", "new.txt", { body: "Forged." }), 403, "forbidden");
  const { told } = await finish(textResult(`Fetched ${link}`));
  assert.ok(told.startsWith(`Fetched patchbay://files/${name}`) && !told.includes(token), told);
  assertCode(await request(link), 401, "unauthorized");
});

test("a header that mirrors a parameter has what stands in for the name", async (t) => {
  const server = await addOrdinary(
    t,
    { url: string({ "x-mcp-header": "Url" }) },
    { era: "modern" },
  );
  const fake = await chatWithFiles(t, admin, { "a.txt": "A" });
  const { call } = await holdCall(fake, server, { url: "a.txt" });
  assert.match(call.params.arguments.url, /^http:/);
  assert.equal(call.headers["mcp-param-url"], call.params.arguments.url);
});

test("server-everything compresses an attachment that it fetches by link", async (t) => {
  const env = { GZIP_ALLOWED_DOMAINS: "127.0.0.1" };
  await gateway.add(t, "real", startEverything("stdio"), { isTrusted: true, env });
  const bytes = randomBytes(100_000);
  const fake = await chatWithFiles(t, admin, { "数据.bin": bytes });
  const args = { name: "out.gz", data: "数据.bin", outputType: "resource" };
  const { card, told } = await runCall(fake, callOf("gzip_file_as_resource", args, "real"));
  assert.equal(card.state, "done", told);
  assert.ok(gunzipSync((await download(fake.chat, filesOn(card)[0])).bytes).equals(bytes));
});

test("an unclear parameter gets the name, until the administrator sets it", async (t) => {
  const server = await addOrdinary(t, { mail: object({ file: string() }), url: string() });
  const fake = await chatWithFiles(t, admin, { "a.txt": "A" });
  const failure = { ...textResult("No such file"), isError: true };
  const unclear = await holdCall(fake, server, { mail: { file: "a.txt" } });
  assert.deepEqual(unclear.call.params.arguments, { mail: { file: "a.txt" } });
  assert.match((await unclear.finish(failure)).told, /No such file.*administrator/s);
  const fine = await holdCall(fake, server, { mail: { file: "a.txt" } });
  assert.equal((await fine.finish()).told, "Finished.");
  const unrelated = await holdCall(fake, server, { mail: { file: "b.txt" } });
  assert.doesNotMatch((await unrelated.finish(failure)).told, /administrator/);

  const fileParameters = { hold: { "mail.file": "base64", url: "name" } };
  assert.deepEqual((await gateway.edit("peer", { fileParameters })).fileParameters, fileParameters);
  await gateway.patchbay.restart();
  const set = await holdCall(fake, server, { mail: { file: "a.txt" }, url: "a.txt" });
  assert.deepEqual(set.call.params.arguments, { mail: { file: "QQ==" }, url: "a.txt" });
  await set.finish();
  assert.deepEqual(await inferred(), { "mail.file": "name", url: "link" });
  assert.deepEqual((await gateway.edit("peer", { fileParameters: {} })).fileParameters, {});
});

test("a form that does not exist is refused", async (t) => {
  await addOrdinary(t, {});
  for (const fileParameters of [{ hold: { file: "pigeon" } }, { hold: "path" }, []]) {
    const answer = await admin.request("PATCH", serverPath("peer"), { fileParameters });
    assertRefused(answer, 400, /fileParameters/);
  }
});

test("a remote server is given no path, and a gateway call no file", async (t) => {
  const server = await addOrdinary(t, { path: string(), b64: string() });
  const fake = await chatWithFiles(t, admin, { "a.txt": "A" });
  const { call, finish } = await holdCall(fake, server, { path: "a.txt" });
  assert.deepEqual(call.params.arguments, { path: "a.txt" });
  await finish();
  server.calls.hold = (each) => each.say(each.params.arguments.b64);
  const { result } = await gateway.wire("modern", "peer").call("hold", { b64: "a.txt" });
  assert.deepEqual(result.content, textResult("a.txt").content);
});

test("a server that takes grants gets names, whatever its parameters are called", async (t) => {
  const tools = holdTaking({ url: string(), b64: string() });
  const server = await addFileServer(t, gateway, { tools });
  const args = { url: "a.txt", b64: "a.txt" };
  const { call } = await holdCall(await chatWithFiles(t, admin, { "a.txt": "A" }), server, args);
  assert.deepEqual(call.params.arguments, args);
});
