// Every kind of content is kept for the user, and reaches the model in a form that it can use.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import test from "node:test";
import { assertRefused } from "../support/api.mjs";
import { assertGoesOn, calling, callOf, chatWithFake, newChat } from "../support/chat.mjs";
import { pixel, textResult } from "../support/content.mjs";
import { assertHolds } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { read } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { startFilesystem } from "../support/official-servers.mjs";
import { providerKinds } from "../support/provider.mjs";

const shownTextBytes = 64 * 1024;
const previewBytes = 4 * 1024;
const gateway = await startGateway(test);
const { admin } = gateway;
const mock = await gateway.add(test, "peer", startMock(), { isTrusted: true });

const photo = Buffer.concat([pixel, randomBytes(400_000)]);

function media(type, mimeType, bytes) {
  return { type, mimeType, data: bytes.toString("base64") };
}

/** Runs a turn in which a tool gives `result`, a value or its exact text, beside another call. */
async function receive(t, result, options, settings) {
  const fake = await chatWithFake(t, admin, options, settings);
  const text = typeof result === "string" ? result : JSON.stringify(result);
  mock.calls.hold = (call) => call.rawResult(text);
  fake.provider.script(calling(callOf("hold"), callOf("echo")));
  const turn = await fake.chat.say("Go");
  assert.equal(turn.answer.text, "You said: Go", JSON.stringify(turn.notices));
  assert.deepEqual(await fake.chat.messages(), turn.messages);
  const request = fake.provider.lastRequest;
  return { ...fake, turn, card: turn.calls[0], request, told: request.results[0].text };
}

function assertNoBase64({ messages }) {
  assert.doesNotMatch(messages.map(({ text }) => text).join(" "), /[\w+/]{80}/);
}

const photoResult = { content: [media("image", "image/png", photo)] };

for (const kind of providerKinds) {
  test(`${kind}: an image reaches a vision model as an image, and the user too`, async (t) => {
    const { chat, provider, card, request } = await receive(t, photoResult, { kind });
    assert.deepEqual(request.images, [{ mimeType: "image/png", data: photo.toString("base64") }]);
    assertNoBase64(request);
    assert.ok(JSON.stringify(card).length < 1000);
    const headers = await assertHolds(chat, card.content[0].file, photo);
    assert.equal(headers["content-type"], "image/png");
    await assertGoesOn(chat);
    assert.equal(provider.lastRequest.images.length, 1);
  });

  test(`${kind}: a model that refuses images is asked again without them`, async (t) => {
    const { chat, turn, request, told } = await receive(t, photoResult, {
      kind,
      seesImages: false,
    });
    assert.match(turn.notices[0].text, /image/i);
    assert.match(told, /image/i);
    assertNoBase64(request);
    await assertGoesOn(chat);
  });

  test(`${kind}: an image that the provider would refuse is only named`, async (t) => {
    const content = [
      media("image", "image/svg+xml", Buffer.from("<svg xmlns='http://www.w3.org/2000/svg'/>")),
      media("image", "image/png", Buffer.from("Not a picture at all")),
      media("image", "image/jpeg", pixel),
      media("image", "image/gif", Buffer.from("GIF89a\x01\x00\x01\x00\x00\x00\x00;", "latin1")),
    ];
    const { card, provider } = await receive(t, { content }, { kind });
    assert.equal(card.content.filter(({ file }) => file).length, content.length);
    assert.equal(provider.requests.length, 2);
  });
}

test("a model that is known not to see is never sent an image", async (t) => {
  const models = [{ id: "model-large", seesImages: false }];
  const { card, provider, request, told } = await receive(t, photoResult, {}, { models });
  assert.deepEqual([provider.requests.length, request.images], [2, []]);
  assert.ok(told.includes(card.content[0].file.name), told);
});

test("of many images, a model is shown twenty at most", async (t) => {
  const content = Array(25).fill(media("image", "image/png", pixel));
  const { card, request } = await receive(t, { content });
  assert.deepEqual([card.content.length, request.images.length], [25, 20]);
});

test("audio becomes a file to play, and the model is told of it", async (t) => {
  const sound = Buffer.concat([Buffer.from("RIFF\0\0\0\0WAVE"), randomBytes(5000)]);
  const result = { content: [media("audio", "audio/wav", sound)] };
  const { chat, card, request, told } = await receive(t, result);
  const [{ type, file }] = card.content;
  const headers = await assertHolds(chat, file, sound);
  assert.deepEqual([type, headers["content-type"]], ["audio", "audio/wav"]);
  assert.ok(told.includes(file.name), told);
  assertNoBase64(request);
});

test("a player can ask for any range of a file", async (t) => {
  const { chat, card } = await receive(t, photoResult);
  const ask = (range) => chat.open(`/files/${card.content[0].file.id}`, { headers: { range } });
  const { length } = photo;
  const ranges = {
    "bytes=0-1": [0, 2],
    "bytes=65000-200000": [65_000, 200_001],
    "bytes=-7": [length - 7, length],
  };
  for (const [range, [first, end]] of Object.entries(ranges)) {
    const response = await ask(range);
    const { statusCode, headers } = response;
    assert.deepEqual(
      [statusCode, headers["content-range"], Number(headers["content-length"])],
      [206, `bytes ${first}-${end - 1}/${length}`, end - first],
    );
    assert.ok((await buffer(response)).equals(photo.subarray(first, end)));
  }
  assertRefused(await read(await ask(`bytes=${length}-`)), 416, /range/);
});

test("what server-filesystem repeats in its structure reaches the model once", async (t) => {
  const { folder } = await gateway.add(t, "files", startFilesystem(), { isTrusted: true });
  async function readFile(tool, name, bytes) {
    const path = join(folder, name);
    await writeFile(path, bytes);
    const { provider, chat } = await chatWithFake(t, admin);
    provider.script(calling(callOf(tool, { path }, "files")));
    assert.deepEqual((await chat.say("Go")).callStates, ["done"]);
    return provider.lastRequest;
  }
  for (const size of [2000, photo.length]) {
    const request = await readFile("read_media_file", "a.png", photo.subarray(0, size));
    assert.equal(request.images.length, 1);
    assertNoBase64(request);
  }
  const { results } = await readFile("read_text_file", "a.txt", "A line.\n".repeat(20_000));
  assert.ok(Buffer.byteLength(results[0].text) < shownTextBytes + 1000);
});

test("an image that makes the request too large costs the model no history", async (t) => {
  const { provider, chat } = await chatWithFake(t, admin);
  await chat.say("Earlier");
  mock.calls.hold = (call) => call.rawResult(JSON.stringify(photoResult));
  provider.script(calling(callOf("hold")));
  provider.fallback = ({ images }) => (images.length > 0 ? { status: 413 } : "Done.");
  assert.equal((await chat.say("Go")).answer.text, "Done.");
  assert.deepEqual(provider.lastRequest.prompts, ["Earlier", "Go"]);
  assert.equal((await admin.get(chat.path)).contextStart, 0);
});

test("a blob of 3.5 MB becomes a download, whatever the order of its fields", async (t) => {
  const bytes = randomBytes(3_500_000);
  const resource = { blob: bytes.toString("base64"), uri: "file:///акт.pdf", mimeType: "a/pdf" };
  const escaped = JSON.stringify({ content: [{ resource, type: "resource" }] });
  const { chat, card, request, told } = await receive(t, escaped.replaceAll("/", "\\/"));
  const [{ uri, file }] = card.content;
  const headers = await assertHolds(chat, file, bytes);
  assert.equal(uri, resource.uri);
  assert.match(headers["content-disposition"], /^attachment/);
  assert.ok(told.includes(file.name), told);
  assertNoBase64(request);
});

test("a file that a browser could run is only ever a download", async (t) => {
  const script = Buffer.from("<script>alert(1)</script>");
  const content = [
    media("image", "image/svg+xml", script),
    media("image", "text/html", script),
    media("audio", "audio/wav\r\nX-Injected: yes", script),
    media("audio", "audio/wav, text/html", script),
  ];
  const { chat, card } = await receive(t, { content });
  for (const { file } of card.content) {
    const headers = await assertHolds(chat, file, script);
    const isAttachment = /^attachment/.test(headers["content-disposition"]);
    assert.ok(isAttachment || headers["content-type"] === "audio/wav", JSON.stringify(headers));
    assert.equal(headers["x-content-type-options"], "nosniff");
    assert.equal(headers["x-injected"], undefined);
  }
});

test("a file belongs to its chat, and goes with its message", async (t) => {
  const { chat, turn, card } = await receive(t, photoResult);
  const download = ({ path }) => admin.request("GET", `${path}/files/${card.content[0].file.id}`);
  assertRefused(await download(await newChat(admin)), 404);
  await chat.say("Never mind", { replaces: turn.messages[0].id });
  assertRefused(await download(chat), 404);
});

const data = '{"total":12345678901234567890,"$ref":"ledger"}';

for (const [what, content] of Object.entries({
  "no content": [],
  "a summary": [{ type: "text", text: "Found it." }],
})) {
  test(`structured data beside ${what} is kept, and given to the model`, async (t) => {
    const result = `{"content":${JSON.stringify(content)},"structuredContent":${data}}`;
    const { card, told } = await receive(t, result, { kind: "gemini" });
    assert.equal(card.structuredContent, data);
    assert.ok([data, ...content.map(({ text }) => text)].every((part) => told.includes(part)));
  });
}

test("structured data that the text repeats is given to the model once", async (t) => {
  const { told } = await receive(t, {
    ...textResult('{"sum":42}'),
    structuredContent: { sum: 42 },
  });
  assert.equal(told, '{"sum":42}');
});

test("links, text resources, unknown kinds and broken data are all shown", async (t) => {
  const link = { uri: "https://wiki.example/a", name: "Holidays", description: "This year's" };
  const content = [
    { type: "resource_link", ...link },
    { type: "resource", resource: { uri: "memo://1", text: "Closed on Friday." } },
    { type: "hologram", depth: 3 },
    { type: "image", mimeType: "image/png", data: "!!! not base64 !!!" },
  ];
  const { card, told } = await receive(t, { content });
  const [{ uri, name, description }, memo, unknown, broken] = card.content;
  assert.deepEqual({ uri, name, description }, link);
  assert.deepEqual([memo.uri, memo.text], ["memo://1", "Closed on Friday."]);
  assert.equal(unknown.type, "hologram");
  assert.deepEqual([broken.file, broken.text !== ""], [null, true]);
  for (const part of [link.uri, "Closed on Friday.", "hologram"]) {
    assert.ok(told.includes(part), told);
  }
});

test("a result of the wrong shape, or with broken characters, does not end the chat", async (t) => {
  const results = [
    '{"content":"text"}',
    '{"content":[3,null,{"type":"text","text":7},{"type":"resource","resource":[]}]}',
    '{"content":[{"type":"text","text":"half a pair \\ud83d and \\u0000"}]}',
  ];
  for (const result of results) {
    const { card } = await receive(t, result, { kind: "anthropic" });
    assert.match(card.state, /^(done|failed)$/);
  }
});

test("7,000 characters arrive whole", async (t) => {
  const text = "Строка №1\n".repeat(700);
  const { card, told } = await receive(t, textResult(text));
  assert.deepEqual([card.content[0].text, card.content[0].file, told], [text, null, text]);
});

test("a text of 3 MiB becomes a file, and the model gets its start and is told so", async (t) => {
  const text = '中文 "quoted"\n'.repeat(200_000);
  const { chat, card, told } = await receive(t, textResult(text));
  const [{ text: start, file, isCut }] = card.content;
  assert.ok(isCut && text.startsWith(start.replace(/…$/, "")) && start.length > 10_000);
  assert.ok(Buffer.byteLength(start) <= shownTextBytes + 3);
  await assertHolds(chat, file, Buffer.from(text));
  assert.ok(told.includes(start.slice(0, 2500)) && told.includes(file.name));
  assert.ok(Buffer.byteLength(told) < previewBytes + 1000);
});

test("structured data that is too long becomes a file", async (t) => {
  const structuredContent = { rows: Array.from({ length: 20_000 }, (_, id) => ({ id })) };
  const { chat, card, told } = await receive(t, { content: [], structuredContent });
  await assertHolds(chat, card.content[0].file, Buffer.from(JSON.stringify(structuredContent)));
  assert.ok(Buffer.byteLength(told) < shownTextBytes + 1000);
});
