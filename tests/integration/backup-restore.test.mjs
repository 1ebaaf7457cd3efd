// Every way to restore gives back an appliance whose clients go on as before.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import test from "node:test";
import { Api, assertRefused } from "../support/api.mjs";
import {
  openBackup,
  passphrase,
  restore,
  runWithPassphrase,
  takeBackup,
  tokenNames,
  tryRestore,
} from "../support/backups.mjs";
import { assertGoesOn } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { textOf } from "../support/content.mjs";
import { assertHolds, chatWithFiles } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { request } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import {
  administrator,
  assertOneLineFailure,
  assertSucceeded,
  newPatchbay,
  startPatchbay,
} from "../support/patchbay.mjs";
import { defaultBinary, temporaryDirectory } from "../support/paths.mjs";
import { Terminal } from "../support/terminal.mjs";
import { Wire } from "../support/wire.mjs";

/** With this, there is a CA. */
const everywhere = { listen: "0.0.0.0:0" };

const { path: folder } = await own(test, temporaryDirectory());
const gateway = await startGateway(test, everywhere);
const original = gateway.patchbay;
const browser = await original.setUp();
const mock = await gateway.add(test, "peer", startMock(), { headers: { "X-Key": "a secret" } });
const content = Buffer.concat([Buffer.alloc(4000, "Minutes. "), randomBytes(300_000)]);
const { chat, files } = await chatWithFiles(test, original.admin, { "minutes.bin": content });
await chat.say("Remember the giraffe");
const { text: ca } = await request(`${original.url}/ca.pem`);

const startedAt = Date.now();
const backup = await takeBackup(browser);
const backupFile = join(folder, "original.pbbak");
await writeFile(backupFile, backup);

async function assertRestored(patchbay) {
  assert.deepEqual(await tokenNames(patchbay), ["tests"]);
  const wire = new Wire("modern", patchbay.mcpUrl("peer"), gateway.token);
  assert.equal(textOf((await wire.call("echo", { message: "back" })).result), "Echo: back");
  assert.equal(mock.received("tools/call").at(-1).headers["x-key"], "a secret");
  assert.equal((await request(`${patchbay.url}/ca.pem`)).text, ca);

  const api = new Api(patchbay.url, browser.options);
  assert.equal((await api.get("/chats?q=giraffe")).chats[0].id, chat.id);
  await assertHolds(chat.at(api), files["minutes.bin"], content);
  await assertGoesOn(chat.at(api));
  for (const name of ["patchbay.db", "secret.key", "tls/authority.key"]) {
    assert.equal((await stat(join(patchbay.dataDirectory, name))).mode & 0o077, 0, name);
  }
}

async function startOther(t) {
  const patchbay = await own(t, startPatchbay(everywhere));
  await patchbay.createToken("replaced");
  return patchbay;
}

test("nothing in a backup is readable, and no two are alike", async () => {
  const key = await readFile(join(original.dataDirectory, "secret.key"));
  for (const known of [key, "SQLite format", "patchbay.db", "PRIVATE KEY", "giraffe", "Minutes."]) {
    assert.ok(!backup.includes(known), `It shows ${known}`);
  }
  assert.ok(!(await takeBackup(browser)).includes(backup.subarray(12, 28)));
});

test("first-run setup restores, with the setup code", async (t) => {
  const fresh = await startOther(t);
  const setupCode = await fresh.setupCode();
  const path = "/restore/preview";
  const preview = await tryRestore(fresh.api, backup.subarray(0, 4096), { path, setupCode });
  const { createdAt, version, bytes } = preview.json;
  assert.ok(createdAt >= startedAt && createdAt <= Date.now());
  assert.equal(version, (await browser.get("/system")).version);
  assert.ok(bytes < backup.length && bytes > backup.length - 1000);

  assert.deepEqual(await restore(fresh, backup, { api: fresh.api, setupCode }), preview.json);
  await assertRestored(fresh);
  await fresh.api.post("/session", administrator);
  assertRefused(await tryRestore(fresh.api, backup, { setupCode }), 409, /Sign in/);
});

test("an administrator's restore replaces all, their session and the homes too", async (t) => {
  const other = await startOther(t);
  const api = await other.setUp();
  const home = join(other.dataDirectory, "homes/1");
  await mkdir(home, { recursive: true });
  await restore(other, backup, { api });
  assertRefused(await api.request("GET", "/tokens"), 401);
  assert.ok(!existsSync(home));
  await assertRestored(other);
});

test("the commands back up and restore a running appliance", async (t) => {
  const file = join(folder, "command.pbbak");
  assertSucceeded(await runWithPassphrase(original, "backup", file));
  const other = await startOther(t);
  assertSucceeded(await runWithPassphrase(other, "restore", file));
  await assertRestored(other);
});

test("the command restores over what a killed appliance left", async (t) => {
  const other = await startOther(t);
  await other.kill();
  assertSucceeded(await runWithPassphrase(other, "restore", backupFile));
  await other.start();
  await assertRestored(other);
});

test("the command restores to a data directory that does not exist yet", async (t) => {
  const target = await own(t, newPatchbay(everywhere));
  assertSucceeded(await runWithPassphrase(target, "restore", backupFile));
  assert.equal((await stat(target.dataDirectory)).mode & 0o077, 0);
  await target.start();
  await assertRestored(target);
});

test("the commands fail with one line that names the cause", async () => {
  const absent = join(folder, "absent.pbbak");
  const mistakes = [
    [["backup", backupFile], /exists/],
    [["backup", absent, "too short"], /10/],
    [["restore", absent], /absent\.pbbak/],
    [["restore", backupFile, "another passphrase"], /passphrase/],
  ];
  for (const [args, cause] of mistakes) {
    assertOneLineFailure(await runWithPassphrase(original, ...args), cause);
  }
  assertOneLineFailure(await original.cli("backup", absent), /PATCHBAY_PASSPHRASE/);
  assert.ok(backup.equals(await readFile(backupFile)));
  assert.ok(!existsSync(absent));
});

test("on a terminal, the passphrase is asked for unseen, and twice for a backup", async (t) => {
  const file = join(folder, "typed.pbbak");
  async function answer({ dataDirectory }, command, ...phrases) {
    const terminal = await own(
      t,
      new Terminal([defaultBinary, "--data", dataDirectory, command, file]),
    );
    for (const phrase of phrases) {
      await terminal.shows(": ");
      terminal.type(`${phrase}\n`);
    }
    const code = await terminal.exitCode();
    assert.doesNotMatch(terminal.screen, /herrings/);
    return code;
  }
  assert.equal(await answer(original, "backup", passphrase, `${passphrase}!`), 1);
  assert.equal(await answer(original, "backup", passphrase, passphrase), 0);
  assert.equal(await answer({ dataDirectory: join(folder, "typed") }, "restore", passphrase), 0);
});

test("a backup is of one moment, while writes and calls go on", async (t) => {
  const busy = await startGateway(t);
  const { admin, patchbay } = busy;
  await busy.add(t, "peer", startMock());
  // More than the sockets hold, so that the backup waits for its reader.
  const large = randomBytes(12 * 2 ** 20);
  const { chat, files } = await chatWithFiles(t, admin, { "large.bin": large });
  const response = await openBackup(admin);

  await patchbay.createToken("later");
  await admin.delete(`${chat.path}/files/${files["large.bin"].id}`);
  assert.ok((await busy.wire("modern", "peer").call("echo")).result);
  assertRefused(await admin.request("POST", "/backups", { passphrase }), 409);
  assertRefused(await tryRestore(admin, backup), 409);

  await restore(patchbay, await buffer(response));
  assert.deepEqual(await tokenNames(patchbay), ["tests"]);
  await assertHolds(chat, files["large.bin"], large);
});
