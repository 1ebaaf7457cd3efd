import assert from "node:assert/strict";
import { mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { assertRefused } from "../support/api.mjs";
import { passphrase, restore, tokenNames } from "../support/backups.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { startPatchbay } from "../support/patchbay.mjs";
import { temporaryDirectory } from "../support/paths.mjs";
import { storedBytes } from "../support/stored-bytes.mjs";
import { waitFor } from "../support/wait.mjs";

enterOwnNetwork();

const path = "/backup-schedule";
/** No daily run falls due during a test. */
const hourUtc = (new Date().getUTCHours() + 12) % 24;

/** Waits until no backup runs and the schedule has this outcome, and gives the schedule. */
function settled({ admin }, outcome) {
  return waitFor(`the schedule's ${outcome}`, async () => {
    const schedule = await admin.get(path);
    return !schedule.isRunning && schedule[outcome] && schedule;
  });
}

async function runNow(patchbay, outcome) {
  assert.equal((await patchbay.admin.post(`${path}/run`)).isRunning, true);
  return settled(patchbay, outcome);
}

test("a schedule to a folder", async (t) => {
  const patchbay = await own(t, startPatchbay());
  const { admin } = patchbay;
  const { path: parent } = await own(t, temporaryDirectory());
  const destination = join(parent, "Copies (daily)");
  await mkdir(destination);
  await patchbay.createToken("kept");

  await t.test("is off at first", async () => {
    const { destination, hasPassphrase, lastSuccess, lastFailure } = await admin.get(path);
    assert.deepEqual(
      [destination, hasPassphrase, lastSuccess, lastFailure],
      ["", false, null, null],
    );
    assertRefused(await admin.request("POST", `${path}/run`), 409);
  });

  await t.test("refuses what cannot work", async () => {
    await symlink(patchbay.dataDirectory, join(parent, "link"));
    const mistakes = [
      [{ passphrase: undefined }, /passphrase/],
      [{ passphrase: "too short" }, /10/],
      [{ destination: "usb" }, /board|folder/],
      [{ destination: "copies" }, /absolute|folder/],
      [{ destination: join(parent, "absent") }, /absent|exist/],
      [{ destination: patchbay.dataDirectory }, /data directory/],
      [{ destination: join(parent, "link") }, /data directory/],
      [{ hourUtc: 24 }, /hourUtc/],
      [{ keep: 0 }, /keep/],
    ];
    for (const [mistake, cause] of mistakes) {
      const input = { destination, passphrase, ...mistake };
      assertRefused(await admin.request("PATCH", path, input), 400, cause);
    }
    assert.equal((await admin.get(path)).hasPassphrase, false);
  });

  await t.test("makes its first backup at once, which restores", async (t) => {
    await admin.patch(path, { destination, passphrase, hourUtc, keep: 2 });
    const { lastSuccess } = await settled(patchbay, "lastSuccess");
    const [name, ...others] = await readdir(destination);
    assert.match(name, /^patchbay-.+-[\da-f]{6}-\d{8}-\d{6}\.pbbak$/);
    const bytes = await readFile(join(destination, name));
    assert.deepEqual(
      [basename(lastSuccess.file), lastSuccess.bytes, others],
      [name, bytes.length, []],
    );

    const fresh = await own(t, startPatchbay());
    await restore(fresh, bytes);
    assert.deepEqual(await tokenNames(fresh), ["kept"]);
    // The schedule is restored too.
    await settled(fresh, "lastSuccess");
  });

  await t.test("outlives a restart, and never shows its passphrase", async () => {
    const before = await settled(patchbay, "lastSuccess");
    await patchbay.restart();
    assert.deepEqual(await admin.get(path), before);
    assert.doesNotMatch(JSON.stringify(before) + (await storedBytes(patchbay)), /herrings/);
  });

  await t.test("prunes its own oldest files, and no others", async () => {
    const [made] = await readdir(destination);
    const dated = (date) => made.replace(/\d{8}-\d{6}/, `${date}-030000`);
    const foreign = [
      "notes.txt",
      "patchbay-elsewhere-20200101-030000.pbbak",
      dated("2-20200101"),
      dated("20190101").replace(/-[\da-f]{6}-2019/, "-000000-2019"),
      `${dated("20200101")}.keep`,
    ];
    await rm(destination, { recursive: true });
    await mkdir(destination);
    for (const name of [dated("20200101"), dated("20200102"), dated("20200103"), ...foreign]) {
      await writeFile(join(destination, name), "");
    }
    const { lastSuccess } = await runNow(patchbay, "lastSuccess");
    const expected = [dated("20200103"), basename(lastSuccess.file), ...foreign];
    assert.deepEqual((await readdir(destination)).sort(), expected.sort());
  });

  await t.test("shows a failure until the next success", async () => {
    await rm(destination, { recursive: true });
    const { lastFailure, lastSuccess } = await runNow(patchbay, "lastFailure");
    assert.match(lastFailure.message, /Copies \(daily\)/);
    assert.ok(lastFailure.time >= lastSuccess.time);
    await mkdir(destination);
    assert.equal((await runNow(patchbay, "lastSuccess")).lastFailure, null);
  });
});

test("a board backs up to a USB stick, which is mounted only meanwhile", async (t) => {
  const board = await own(t, startBoard());
  const folder = { destination: board.usb, passphrase };
  assertRefused(await board.admin.request("PATCH", path, folder), 400, /usb/i);

  const noStick = await board.failControl("usb-mount", "No USB stick is plugged in.");
  await board.admin.patch(path, { destination: "usb", passphrase, hourUtc });
  assert.match((await settled(board, "lastFailure")).lastFailure.message, /No USB stick/);

  await noStick.stop();
  const earlier = board.calls().length;
  const { lastSuccess, lastFailure } = await runNow(board, "lastSuccess");
  assert.deepEqual([await readdir(board.usb), lastFailure], [[basename(lastSuccess.file)], null]);
  assert.deepEqual(board.calls(undefined, earlier), [["usb-mount"], ["usb-unmount"]]);

  await t.test("and a restore keeps the board's own name", async () => {
    await board.admin.patch("/machine", { hostName: "renamed" });
    await restore(board, await readFile(join(board.usb, basename(lastSuccess.file))));
    assert.equal((await board.admin.get("/machine")).hostName, "renamed");
  });
});
