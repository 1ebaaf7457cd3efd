// What a model learns of a chat's files: their names, their pictures, and their text on request.
import assert from "node:assert/strict";
import test from "node:test";
import { callOf } from "../support/chat.mjs";
import { pixel } from "../support/content.mjs";
import { chatWithFiles, filesOn, runCall, upload } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { startMock } from "../support/mock.mjs";
import { providerKinds } from "../support/provider.mjs";

const pageBytes = 32 * 1024;
const gateway = await startGateway(test);
const { admin } = gateway;
const mock = await gateway.add(test, "peer", startMock(), { isTrusted: true });

const binary = Buffer.from("%PDF-1.7\n\0\xff\xfe", "latin1");
const reading = (name, offset) => ({ name: "read_chat_file", arguments: { name, offset } });

function userText({ messages }) {
  return messages.flatMap(({ role, text }) => (role === "user" ? text : [])).join("\n");
}

/** Reads a file to its end as a model would, and gives the pages. */
async function readPages(fake, name) {
  const pages = [];
  let offset;
  do {
    const { card, told } = await runCall(fake, reading(name, offset));
    assert.equal(card.state, "done", told);
    const more = /\n?\[Bytes \d+ to (\d+) of \d+\. Go on with offset \1\.\]$/.exec(told);
    pages.push(told.slice(0, more?.index));
    offset = more ? Number(more[1]) : undefined;
  } while (offset);
  return pages;
}

for (const kind of providerKinds) {
  test(`${kind}: attachments are named, a picture is shown, and text can be read`, async (t) => {
    const contents = { "акт.pdf": binary, "dot.png": pixel, "notes.txt": "Buy milk." };
    const fake = await chatWithFiles(t, admin, contents, { kind });
    const { card, told } = await runCall(fake, reading("notes.txt"));
    const [request] = fake.provider.requests;
    assert.deepEqual(userText(request).trimEnd().split(/\n+/), [
      "Go",
      `[Attached file "акт.pdf": application/pdf, ${binary.length} bytes]`,
      `[Attached file "dot.png": image/png, ${pixel.length} bytes]`,
      '[Attached file "notes.txt": text/plain, 9 bytes]',
    ]);
    assert.deepEqual(request.images, [{ mimeType: "image/png", data: pixel.toString("base64") }]);
    assert.deepEqual(request.toolNames, ["read_chat_file", "mcp__peer__echo", "mcp__peer__hold"]);
    assert.deepEqual([card.server, card.tool, card.state], ["", "read_chat_file", "done"]);
    assert.equal(told, "Buy milk.");
    assert.equal(fake.provider.lastRequest.images.length, 1);
  });

  test(`${kind}: a model that refuses a picture is asked again with its name`, async (t) => {
    const options = { kind, seesImages: false };
    const { chat, provider } = await chatWithFiles(t, admin, { "dot.png": pixel }, options);
    const turn = await chat.say("");
    assert.match(turn.notices[0].text, /image/i);
    assert.match(turn.answer.text, /"dot\.png": image\/png/);
    assert.deepEqual(provider.lastRequest.images, []);
  });

  test(`${kind}: in Disabled mode there is no tool, and short text is in the prompt`, async (t) => {
    const contents = { "a.txt": "Buy milk.", "long.txt": "Z".repeat(pageBytes + 1) };
    const { chat, provider } = await chatWithFiles(t, admin, contents, { kind });
    await chat.edit({ mode: "disabled" });
    await chat.say("Go");
    const text = userText(provider.lastRequest);
    assert.deepEqual(provider.lastRequest.tools, []);
    assert.match(text, /"a\.txt": text\/plain, 9 bytes.*Buy milk\..*"long\.txt".*cannot/s);
    assert.doesNotMatch(text, /ZZZ/);
  });
}

test("a picture is not sent to a model that is known not to see, nor a false one", async (t) => {
  const models = [{ id: "model-large", seesImages: false }];
  const blind = await chatWithFiles(t, admin, { "dot.png": pixel }, {}, { models });
  const misled = await chatWithFiles(t, admin, { "false.png": "No picture", "a.svg": "<svg/>" });
  for (const { chat, provider } of [blind, misled]) {
    assert.match((await chat.say("Look")).answer.text, /\.png"/);
    assert.deepEqual([provider.requests.length, provider.lastRequest.images], [1, []]);
  }
});

test("in Disabled mode the newest 128 KiB of text go into the prompt", async (t) => {
  const { chat, provider } = await chatWithFiles(t, admin);
  await chat.edit({ mode: "disabled" });
  provider.fallback = "Noted.";
  const letters = [..."ABCDE"];
  for (const letter of letters) {
    await upload(chat, `${letter}.txt`, letter.repeat(pageBytes));
    await chat.say("Here");
  }
  const text = userText(provider.lastRequest);
  const whole = letters.filter((letter) => text.includes(letter.repeat(pageBytes)));
  assert.deepEqual(whole, [..."BCDE"]);
});

test("in Disabled mode a call of the reading tool reads nothing", async (t) => {
  const fake = await chatWithFiles(t, admin, { "long.txt": "Z".repeat(pageBytes + 1) });
  await fake.chat.edit({ mode: "disabled" });
  fake.provider.script({ calls: [reading("long.txt")] });
  const turn = await fake.chat.say("Go");
  assert.doesNotMatch(JSON.stringify(turn.messages), /ZZZ/);
});

test("the reading tool is offered once the chat has text, also with no server", async (t) => {
  const { chat, provider } = await chatWithFiles(t, admin, { "a.pdf": binary });
  await chat.edit({ mode: "manual", servers: [] });
  await chat.say("Binary");
  assert.deepEqual(provider.lastRequest.toolNames, []);
  await upload(chat, "Makefile", "all:\n");
  await chat.say("Text");
  assert.deepEqual(provider.lastRequest.toolNames, ["read_chat_file"]);
});

test("a long result can be paged through in the turn that made it", async (t) => {
  const text = "Строка 中文 🧾;".repeat(4000);
  mock.calls.hold = (call) => call.say(text);
  const fake = await chatWithFiles(t, admin);
  const [{ name }] = filesOn((await runCall(fake, callOf("hold"))).card);
  assert.equal(fake.provider.lastRequest.toolNames[0], "read_chat_file");
  const pages = await readPages(fake, name);
  assert.ok(pages.join("") === text, "The pages do not add up to the text");
  assert.equal(pages.length, Math.ceil(Buffer.byteLength(text) / pageBytes));
});

const table = "Имя;Сумма\r\n张伟;12 🧾\r\n";
const savedAs = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

for (const [encoding, encode] of Object.entries(savedAs)) {
  test(`text that Notepad or Excel saved as ${encoding} reaches the model plain`, async (t) => {
    const plain = table.replaceAll("\r\n", "\n");
    const long = "🧾я".repeat(7000);
    const fake = await chatWithFiles(t, admin, { "a.csv": encode(table), "b.txt": encode(long) });
    assert.deepEqual(await readPages(fake, "a.csv"), [plain]);
    const pages = await readPages(fake, "b.txt");
    assert.ok(pages.length > 1 && pages.join("") === long, "The pages do not add up to the text");

    const disabled = await chatWithFiles(t, admin, { "a.csv": encode(table) });
    await disabled.chat.edit({ mode: "disabled" });
    await disabled.chat.say("Go");
    const prompt = userText(disabled.provider.lastRequest);
    assert.ok(prompt.includes(plain.trim()) && !prompt.includes("\ufeff"), prompt);
  });
}

test("a read that cannot work says why", async (t) => {
  await chatWithFiles(t, admin, { "foreign.txt": "Another chat's" });
  const windows1251 = Buffer.from("\xc8\xec\xff;\xd1\xf3\xec\xec\xe0\r\n", "latin1");
  const contents = { "a.txt": "Text", "a.pdf": binary, "ansi.csv": windows1251 };
  const fake = await chatWithFiles(t, admin, contents);
  for (const [call, cause] of [
    [reading("ansi.csv"), /encoding|UTF-8/],
    [reading("a.pdf"), /not .*text|binary/],
    [reading("foreign.txt"), /a\.txt.*a\.pdf/s],
    [reading(undefined), /name/],
    [reading("a.txt", -1), /offset/],
  ]) {
    const { card, told } = await runCall(fake, call);
    assert.match(card.state, /^(error|failed)$/, JSON.stringify([call, told]));
    assert.match(told, cause);
  }
  assert.match((await runCall(fake, reading("a.txt", 99))).told, /ends after 4 bytes/);
});
