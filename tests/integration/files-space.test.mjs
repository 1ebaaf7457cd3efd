// Files take no more of the disk than they may, and give it back.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { assertRefused } from "../support/api.mjs";
import { assertGoesOn, callOf, newChat } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import {
  assertHolds,
  chatWithFiles,
  deleteFile,
  fileNames,
  filesOn,
  listFiles,
  mebibyte,
  runCall,
  tryUpload,
  unfinishedBody,
  upload,
} from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, assertCode, holdCall } from "../support/grants.mjs";
import { onSmallDisk, startPatchbay } from "../support/patchbay.mjs";
import { databaseMebibytes, databaseShrunk } from "../support/stored-bytes.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;
const large = randomBytes(8 * mebibyte);

function grown() {
  return waitFor("the database to grow", async () => (await databaseMebibytes(patchbay)) > 4);
}

/** A chat that is deleted when `t` ends, so that the next test has the whole quota. */
async function ownChat(t, contents) {
  const fake = await chatWithFiles(t, admin, contents);
  await own(t, { stop: () => fake.chat.isRemoved || fake.chat.remove() });
  return fake;
}

test("by default a user has 10 GiB, and files are kept", async () => {
  const { fileQuotaMib, fileRetentionDays, fileAddress } = await admin.get("/settings");
  assert.deepEqual([fileQuotaMib, fileRetentionDays, fileAddress], [10_240, null, ""]);
});

for (const [what, remove] of Object.entries({
  chat: (chat) => chat.remove(),
  file: deleteFile,
})) {
  test(`deleting a ${what} shrinks the database`, async () => {
    const chat = await newChat(admin);
    const file = await upload(chat, "large.bin", large);
    await grown();
    await remove(chat, file);
    await databaseShrunk(patchbay);
  });
}

const interruptions = {
  "the user hangs up": ({ body }) => body.destroy(new Error("Hung up")),
  async "Patchbay is killed"() {
    await patchbay.kill();
    await patchbay.start();
  },
};

for (const [when, interrupt] of Object.entries(interruptions)) {
  test(`an upload leaves nothing when ${when}`, async () => {
    const chat = await newChat(admin);
    const body = unfinishedBody(large);
    const failure = assert.rejects(upload(chat, "half.bin", body));
    await grown();
    assert.deepEqual(await listFiles(chat), []);
    await interrupt({ body });
    await failure;
    await databaseShrunk(patchbay);
    assert.deepEqual(await listFiles(chat), []);
    assert.equal((await upload(chat, "half.bin", "")).name, "half.bin");
  });
}

test("an upload whose chat is deleted meanwhile is refused, and leaves nothing", async () => {
  const chat = await newChat(admin);
  const body = unfinishedBody(large);
  const answer = tryUpload(chat, "orphan.bin", body);
  await grown();
  await chat.remove();
  body.end();
  assertRefused(await answer, 404);
  await databaseShrunk(patchbay);
});

test("the quota covers all of a user's chats, and deleting makes room", async (t) => {
  await gateway.configure(t, { fileQuotaMib: 1 });
  const most = large.subarray(0, 700_000);
  const first = await ownChat(t, { "a.bin": most });
  const { chat } = await ownChat(t);
  const stated = { headers: { "content-length": most.length } };
  assertCode(await tryUpload(chat, "b.bin", unfinishedBody(), stated), 507, "no_space", /quota/i);
  assertCode(await tryUpload(chat, "b.bin", unfinishedBody(most).end()), 507, "no_space", /quota/i);
  assert.deepEqual(await listFiles(chat), []);
  await assertHolds(first.chat, first.files["a.bin"], most);

  await first.chat.remove();
  await upload(chat, "b.bin", most);
  await admin.patch("/settings", { fileQuotaMib: null });
  await upload(chat, "c.bin", most);
});

test("a client can ask whether a file would fit, and that reserves nothing", async (t) => {
  await gateway.configure(t, { fileQuotaMib: 1 });
  const { chat } = await ownChat(t);
  const ask = (size) => admin.request("GET", `${chat.path}/room?size=${size}`);
  assert.equal((await ask(mebibyte)).status, 204);
  await upload(chat, "a.bin", large.subarray(0, mebibyte - 1));
  assert.equal((await ask(1)).status, 204);
  assertCode(await ask(2), 507, "no_space", /quota/i);
  assertCode(await ask(2048 * mebibyte + 1), 413, "too_large", /2 GiB/);
  assertCode(await ask(-1), 400, "invalid", /size/);
});

test("uploads that arrive at once do not pass the quota together", async (t) => {
  await gateway.configure(t, { fileQuotaMib: 1 });
  const { chat } = await ownChat(t);
  const bodies = Array.from({ length: 4 }, () => unfinishedBody(large.subarray(0, 600_000)));
  const answers = bodies.map((body) => tryUpload(chat, "a.bin", body));
  await listFiles(chat);
  for (const body of bodies) {
    body.end();
  }
  const refused = (await Promise.all(answers)).filter(({ status }) => status === 507);
  assert.ok(refused.length >= 3, `${refused.length} were refused`);
  assert.equal((await listFiles(chat)).length, 4 - refused.length);
});

test("the quota holds for what tools write and return, and the chat goes on", async (t) => {
  await gateway.configure(t, { fileQuotaMib: 1 });
  const server = await addFileServer(t, gateway);
  const fake = await ownChat(t);
  const body = large.subarray(0, mebibyte + 1);
  const { grant, finish } = await holdCall(fake, server);
  assertCode(await grant.request("PUT", "a.bin", { body }), 507, "no_space", /quota/i);
  await finish();

  const sound = { type: "audio", mimeType: "audio/wav", data: body.toString("base64") };
  server.calls.echo = (call) => call.result({ content: [sound] });
  const { card, told } = await runCall(fake, callOf("echo"));
  assert.match(told, /quota/i);
  assert.deepEqual([filesOn(card), await listFiles(fake.chat)], [[], []]);
});

test("files past their retention go, and their messages stay", async (t) => {
  const { chat, files } = await ownChat(t, { "old.bin": large });
  await chat.say("Keep this");
  await gateway.configure(t, { fileRetentionDays: 1 });
  await patchbay.restart();
  assert.deepEqual(await fileNames(chat), ["old.bin"]);

  await admin.patch("/settings", { fileRetentionDays: 0.2 / 86_400 });
  await waitFor("the file to expire", async () => (await listFiles(chat)).length === 0);
  assertRefused(await admin.request("GET", `${chat.path}/files/${files["old.bin"].id}`), 404);
  await databaseShrunk(patchbay);
  assert.equal((await chat.messages())[0].files[0].name, "old.bin");
  await assertGoesOn(chat);
});

test("on a disk with 6 MiB beyond the reserve", async (t) => {
  const small = await own(t, startPatchbay({ emulator: onSmallDisk(70) }));
  const kept = large.subarray(0, mebibyte);
  const { chat, files } = await chatWithFiles(t, await small.setUp(), { "kept.bin": kept });
  const assertNoSpace = (response) => assertCode(response, 507, "no_space", /disk/i);

  await t.test("a file of a stated length that cannot fit is refused at once", async () => {
    const headers = { "content-length": large.length };
    assertNoSpace(await tryUpload(chat, "large.bin", unfinishedBody(), { headers }));
  });

  await t.test("one in chunks is refused on the way, and its space comes back", async () => {
    assertNoSpace(await tryUpload(chat, "large.bin", unfinishedBody(large).end()));
    await waitFor("room for a smaller file", async () => {
      return (await tryUpload(chat, "next.bin", kept)).status === 201;
    });
  });

  await t.test("when another program eats into the reserve, chats still work", async () => {
    const filler = join(`/proc/${small.process.pid}/root`, small.dataDirectory, "filler");
    await writeFile(filler, large);
    assertNoSpace(await tryUpload(chat, "last.bin", kept));
    assert.equal((await chat.say("Hello")).answer.state, "done");
    await rm(filler);
  });

  await t.test("nothing was lost", async () => {
    assert.deepEqual(await fileNames(chat), ["kept.bin", "next.bin"]);
    await assertHolds(chat, files["kept.bin"], kept);
  });
});
