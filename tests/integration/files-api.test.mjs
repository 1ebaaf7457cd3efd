// A user's files go in and come out unchanged, under the names that they were given.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import test from "node:test";
import { assertRefused } from "../support/api.mjs";
import { chatWithFake, newChat } from "../support/chat.mjs";
import { pixel } from "../support/content.mjs";
import {
  assertHolds,
  deleteFile,
  fileNames,
  listFiles,
  mebibyte,
  tryUpload,
  unfinishedBody,
  upload,
} from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { assertCode } from "../support/grants.mjs";
import { read } from "../support/http.mjs";
import { restartAfter } from "../support/stored-bytes.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;
const browser = await patchbay.setUp();

const typed = (type) => ({ headers: { "content-type": type } });

test("an upload is listed as unsent, and downloads as it was", async () => {
  const chat = await newChat(browser);
  const started = Date.now();
  const file = await upload(chat, "notes.txt", "Buy milk.");
  const { id, time, ...shown } = file;
  assert.deepEqual(shown, {
    name: "notes.txt",
    mimeType: "text/plain",
    size: 9,
    isText: true,
    messageId: null,
    source: "user",
  });
  assert.ok(time >= started && time <= Date.now());
  assert.deepEqual(await listFiles(chat), [file]);
  await assertHolds(chat, file, "Buy milk.");
});

test("any size arrives whole, with a stated length or in chunks", async () => {
  const chat = await newChat(browser);
  for (const size of [0, 1, 65_535, 65_536, 262_145, mebibyte, 2 * mebibyte + 1]) {
    const bytes = randomBytes(size);
    const pieces = Readable.from([bytes.subarray(0, 1000), bytes.subarray(1000)]);
    for (const body of [bytes, pieces]) {
      await assertHolds(chat, await upload(chat, "data.bin", body), bytes);
    }
  }
});

test("a name in any script is kept, and is the name of the download", async () => {
  const chat = await newChat(browser);
  const names = ["акт.pdf", "иск.pdf", "报告.pdf", "تقرير.pdf", "🧾 a+b & 100%?#.pdf", 'a"; b.pdf'];
  for (const name of names) {
    const headers = await assertHolds(chat, await upload(chat, name, name), name);
    const [, encoded] = /filename\*=UTF-8''([^;\s"]+)$/i.exec(headers["content-disposition"]);
    assert.equal(decodeURIComponent(encoded), name);
  }
  assert.deepEqual(await fileNames(chat), names);
});

test("equal names never overwrite each other, even when they arrive at once", async () => {
  const chat = await newChat(browser);
  const texts = ["one", "two", "three"];
  const files = await Promise.all(texts.map((text) => upload(chat, "report.pdf", text)));
  assert.deepEqual(await fileNames(chat), ["report.pdf", "report (2).pdf", "report (3).pdf"]);
  for (const [index, file] of files.entries()) {
    await assertHolds(chat, file, texts[index]);
  }
  assert.equal((await upload(await newChat(browser), "report.pdf", "")).name, "report.pdf");
});

test("a name that is a path, or no name, is refused", async () => {
  const chat = await newChat(browser);
  for (const name of ["", ".", "..", "a/b.txt", "../b.txt", "C:\\b.txt"]) {
    assertCode(await tryUpload(chat, name, "text"), 400, "invalid", /name/i);
  }
  assertRefused(await browser.request("POST", `${chat.path}/files`, "text"), 400, /name/i);
  assert.deepEqual(await listFiles(chat), []);
});

test("control characters become spaces, and a long name is cut before its extension", async () => {
  const chat = await newChat(browser);
  assert.equal((await upload(chat, "a\nb\0c\x1bd.txt", "")).name, "a b c d.txt");
  for (const pattern of [/^я{120,}\.docx$/, /^я{120,} \(2\)\.docx$/]) {
    const { name } = await upload(chat, `${"я".repeat(200)}.docx`, "");
    assert.match(name, pattern);
    assert.ok(Buffer.byteLength(name) <= 255, `${Buffer.byteLength(name)} bytes`);
  }
});

test("the type comes from the first bytes, then the extension, then what was stated", async () => {
  const chat = await newChat(browser);
  const binary = Buffer.from([0, 1, 2, 255]);
  for (const [name, body, stated, expected] of [
    ["photo.txt", pixel, "text/plain", ["image/png", false]],
    ["table.csv", "a,b", "application/vnd.ms-excel", ["text/csv", true]],
    ["form.json", "{", "application/json", ["application/json", true]],
    ["part.qqq", binary, "model/x-part", ["model/x-part", false]],
    ["part", binary, undefined, ["application/octet-stream", false]],
  ]) {
    const { mimeType, isText } = await upload(chat, name, body, typed(stated));
    assert.deepEqual([mimeType, isText], expected, name);
  }
});

test("only pictures, audio and video are shown in place", async () => {
  const chat = await newChat(browser);
  const types = { "a.png": "image/png", "a.mp3": "audio/mpeg", "a.mp4": "video/mp4" };
  for (const [name, type] of Object.entries(types)) {
    const bytes = name === "a.png" ? pixel : Buffer.alloc(100);
    const headers = await assertHolds(chat, await upload(chat, name, bytes), bytes);
    assert.equal(headers["content-type"], type);
    assert.match(headers["content-disposition"], /^inline/);
  }
});

test("an uploaded page or drawing can only be downloaded", async () => {
  const chat = await newChat(browser);
  const script = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
  for (const [name, stated] of [
    ["a.html", "text/html"],
    ["a.svg", "image/svg+xml"],
    ["a.xml", "application/xml"],
    ["a.pdf", "application/pdf"],
    ["drawing", "IMAGE/SVG+XML; charset=utf-8"],
    ["clip", "video/mp4, text/html"],
  ]) {
    const headers = await assertHolds(
      chat,
      await upload(chat, name, script, typed(stated)),
      script,
    );
    assert.equal(headers["content-type"], "application/octet-stream", name);
    assert.match(headers["content-disposition"], /^attachment/);
    assert.equal(headers["x-content-type-options"], "nosniff");
  }
});

test("a download can go on from any byte", async () => {
  const chat = await newChat(browser);
  const bytes = randomBytes(2 * mebibyte + 5);
  const { id } = await upload(chat, "film.mp4", bytes);
  const ask = (range) => chat.open(`/files/${id}`, { headers: { range } });
  for (const first of [1, mebibyte - 1, mebibyte, bytes.length - 1]) {
    const response = await ask(`bytes=${first}-`);
    assert.deepEqual(
      [response.statusCode, response.headers["content-range"]],
      [206, `bytes ${first}-${bytes.length - 1}/${bytes.length}`],
    );
    assert.ok((await buffer(response)).equals(bytes.subarray(first)));
  }
  assertCode(await read(await ask(`bytes=${bytes.length}-`)), 416, "invalid");
});

test("a file is reached only through its chat, and a deleted one frees its name", async () => {
  const [chat, other] = [await newChat(browser), await newChat(browser)];
  const file = await upload(chat, "a.txt", "first");
  const assertAbsent = async ({ path }) => {
    for (const method of ["GET", "DELETE"]) {
      assertCode(await browser.request(method, `${path}/files/${file.id}`), 404, "not_found");
    }
  };
  await assertAbsent(other);
  await assertHolds(chat, file, "first");
  await deleteFile(chat, file);
  assert.equal((await upload(chat, "a.txt", "second")).name, "a.txt");
  await assertAbsent(chat);
});

test("an upload needs a chat, and the browser's CSRF token", async () => {
  const chat = await newChat(browser);
  const forged = { headers: { "x-csrf-token": undefined } };
  assertRefused(await tryUpload(chat, "a.txt", "text", forged), 403);
  assert.deepEqual(await listFiles(chat), []);
  await chat.remove();
  assertRefused(await tryUpload(chat, "a.txt", "text"), 404);
});

test("a file of more than 2 GiB is refused before it is sent", async () => {
  const headers = { "content-length": 2048 * mebibyte + 1 };
  const response = await tryUpload(await newChat(browser), "a.iso", unfinishedBody(), { headers });
  assertCode(response, 413, "too_large", /2 GiB/);
});

test("a file that was acknowledged survives kill -9", async () => {
  const chat = await newChat(admin);
  const bytes = randomBytes(mebibyte + 1);
  const file = await upload(chat, "kept.bin", bytes);
  await patchbay.kill();
  await patchbay.start();
  assert.deepEqual(await listFiles(chat), [file]);
  await assertHolds(chat, file, bytes);
});

test("a chat holds at most 10,000 files, and a message 200", async (t) => {
  const { chat } = await chatWithFake(t, admin);
  await restartAfter(
    patchbay,
    `WITH numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 9999)
     INSERT INTO files (chat_id, is_upload, name) SELECT ${chat.id}, 1, n FROM numbers`,
  );
  await upload(chat, "last.txt", "");
  assertCode(await tryUpload(chat, "one more.txt", ""), 413, "too_large", /10,?000/);
  assert.equal((await chat.say("All of them")).messages[0].files.length, 200);
  const unsent = (await listFiles(chat)).filter(({ messageId }) => messageId === null);
  assert.equal(unsent.length, 9800);
});
