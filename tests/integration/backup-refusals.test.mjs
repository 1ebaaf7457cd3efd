// A restore checks everything before it replaces anything.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { watch } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { Api, assertRefused } from "../support/api.mjs";
import {
  openBackup,
  passphrase,
  piecesOf,
  runWithPassphrase,
  takeBackup,
  tokenNames,
  tryRestore,
} from "../support/backups.mjs";
import { newChat } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { unfinishedBody, upload } from "../support/files.mjs";
import { withChangedByte } from "../support/firmware.mjs";
import { request } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { assertOneLineFailure, onSmallDisk, startPatchbay } from "../support/patchbay.mjs";
import { databaseFile, runSql } from "../support/stored-bytes.mjs";
import { waitFor } from "../support/wait.mjs";

const mock = await own(test, startMock());

/** An appliance with a token, and a secret under its own key, both of this name. */
async function startNamed(owner, name) {
  const patchbay = await own(owner, startPatchbay());
  await patchbay.createToken(name);
  await patchbay.addServer("peer", { ...mock.config, headers: { "X-Key": name } });
  return patchbay;
}

/** Demands that the database and the key belong together, and gives their name. */
async function nameOf(patchbay) {
  await patchbay.admin.post("/servers/peer/call", { name: "echo", arguments: {} });
  const name = mock.received("tools/call").at(-1).headers["x-key"];
  assert.deepEqual(await tokenNames(patchbay), [name]);
  return name;
}

const source = await startNamed(test, "new");
await upload(await newChat(source.admin), "filler.bin", randomBytes(2 ** 20));
const backup = await takeBackup(source.admin);
const pieces = piecesOf(backup);
const twinPieces = piecesOf(await takeBackup(source.admin));
const middle = Math.floor(pieces.length / 2);

const target = await startNamed(test, "old");
const { admin } = target;
const { runId } = await admin.get("/session");
const listData = async () => (await readdir(target.dataDirectory, { recursive: true })).sort();
const listing = await listData();

async function assertUntouched() {
  assert.equal(await nameOf(target), "old");
  assert.equal((await admin.get("/session")).runId, runId);
  await waitFor("the leftovers to go", async () => (await listData()).join() === listing.join());
}

const swapped = pieces.toSpliced(middle, 2, pieces[middle + 1], pieces[middle]);

const damaged = {
  "another kind of file": [Buffer.from("PK and so on, as in any archive"), /not a .*backup/],
  "no bytes": [Buffer.alloc(0), /cut|not a .*backup/],
  "a newer format": [withChangedByte(backup, 9), /newer/],
  "a changed byte": [withChangedByte(backup, Math.floor(backup.length / 2)), /damaged/],
  "a changed last byte": [withChangedByte(backup, backup.length - 1), /damaged/],
  "a huge record": [withChangedByte(backup, backup.indexOf(pieces[middle]) + 3), /damaged/],
  "a missing last byte": [backup.subarray(0, -1), /cut/],
  "a missing last record": [Buffer.concat(pieces.slice(0, -1)), /cut/],
  "a missing record": [Buffer.concat(pieces.toSpliced(middle, 1)), /damaged/],
  "an extra byte": [Buffer.concat([backup, Buffer.alloc(1)]), /after its end/],
  "two records swapped": [Buffer.concat(swapped), /damaged/],
  "another backup's record": [Buffer.concat(pieces.with(middle, twinPieces[middle])), /damaged/],
};

for (const [fault, [bytes, reason]] of Object.entries(damaged)) {
  test(`a restore refuses ${fault}`, async () => {
    assertRefused(await tryRestore(admin, bytes), 400, reason);
    await assertUntouched();
  });
}

test("a restore and its preview refuse a wrong passphrase", async () => {
  const phrase = `${passphrase}!`;
  for (const path of ["/restore", "/restore/preview"]) {
    const answer = await tryRestore(admin, backup.subarray(0, 4096), { path, phrase });
    assertRefused(answer, 403, /passphrase/);
  }
  await assertUntouched();
});

test("a restore refuses a database that was unsound when it was backed up", async (t) => {
  const unsound = await startNamed(t, "unsound");
  const loseIndexes = `PRAGMA writable_schema = ON;
    DELETE FROM sqlite_master WHERE sql LIKE 'CREATE INDEX%'`;
  await runSql(databaseFile(unsound), loseIndexes);
  assertRefused(await tryRestore(admin, await takeBackup(unsound.admin)), 400, /was damaged/);
  await assertUntouched();
});

test("a restore is refused at its start when the disk has no room for it", async (t) => {
  const small = await own(t, startPatchbay({ emulator: onSmallDisk(17) }));
  const browser = await small.setUp();
  assertRefused(await tryRestore(browser, unfinishedBody(backup.subarray(0, 4096))), 507, /disk/);
  assert.deepEqual(await browser.get("/tokens"), { tokens: [] });
});

test("a restore that is dropped leaves nothing", async () => {
  const body = unfinishedBody(backup.subarray(0, -1));
  const answer = tryRestore(admin, body);
  await waitFor("the restore to begin", async () => (await listData()).length > listing.length);
  assertRefused(await admin.request("POST", "/backups", { passphrase }), 409);
  body.destroy();
  await assert.rejects(answer);
  await assertUntouched();
});

test("the command refuses a damaged backup for a stopped appliance too", async (t) => {
  const stopped = await startNamed(t, "old");
  await stopped.terminate();
  const file = join(stopped.dataDirectory, "../cut.pbbak");
  await writeFile(file, backup.subarray(0, -1));
  assertOneLineFailure(await runWithPassphrase(stopped, "restore", file), /cut/);
  await stopped.start();
  assert.equal(await nameOf(stopped), "old");
});

test("before setup, a restore needs the setup code, and guesses are throttled", async () => {
  const guesser = new Api(target.url, { localAddress: "127.0.0.2" });
  for (let attempt = 0; attempt < 5; attempt += 1) {
    assertRefused(await tryRestore(guesser, backup, { setupCode: "AAAA-AAAA" }), 403, /code/);
  }
  assertRefused(await tryRestore(guesser, backup, { setupCode: await target.setupCode() }), 429);
  assert.ok([401, 403].includes((await tryRestore(target.api, backup)).status));
  await assertUntouched();
});

test("a token can neither take a backup, nor restore one, nor direct the schedule", async (t) => {
  const patchbay = await own(t, startPatchbay());
  await patchbay.setUp();
  const script = patchbay.api.withToken(await patchbay.createToken("script", "api"));
  const { url } = await patchbay.admin.post("/backups", { passphrase });
  const answers = [
    await script.request("POST", "/backups", { passphrase }),
    await request(patchbay.url + url, script.options),
    await tryRestore(script, backup),
    await script.request("PATCH", "/backup-schedule", { passphrase }),
    await script.request("POST", "/backup-schedule/run"),
  ];
  for (const answer of answers) {
    assertRefused(answer, 403, /person/);
  }
  assertRefused(await request(patchbay.url + url), 401);
  assert.equal((await script.get("/backup-schedule")).destination, "");
});

test("a backup's link works once, and names the file and its size", async () => {
  const { url } = await admin.post("/backups", { passphrase });
  const follow = (path) => request(admin.url + path, admin.options);
  assertRefused(await follow(`${url}x`), 404);
  const { status, headers } = await follow(url);
  assert.equal(status, 200);
  assert.match(headers["content-disposition"], /^attachment;.*patchbay-.*\.pbbak/);
  assert.ok(headers["content-length"] > 0);
  assertRefused(await follow(url), 404);
});

test("a download that is dropped does not hold up the next", async () => {
  (await openBackup(source.admin)).destroy();
  await waitFor("another backup to be allowed", async () => {
    return (await source.admin.request("POST", "/backups", { passphrase })).status === 201;
  });
});

test("a kill during a restore leaves the old data or the new, whole", async (t) => {
  const victim = await startNamed(t, "old");
  const oldBackup = await takeBackup(victim.admin);
  const backups = { old: oldBackup, new: backup };
  let present = "old";
  // Each time it comes a change of the data directory later.
  for (const changes of [1, 2, 4, 6, 8, 10]) {
    const wanted = present === "old" ? "new" : "old";
    let seen = 0;
    const watcher = watch(victim.dataDirectory, (kind) => {
      if (kind === "rename" && ++seen === changes) {
        victim.process.child.kill("SIGKILL");
      }
    });
    const answer = await tryRestore(victim.admin, backups[wanted]).catch(() => null);
    await victim.process.wait().finally(() => watcher.close());
    await victim.start();
    present = await nameOf(victim);
    assert.ok(!answer || present === wanted, "A restore was acknowledged, and then lost");
  }
});
