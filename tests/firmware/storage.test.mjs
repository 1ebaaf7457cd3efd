// The data partition and USB sticks of one board. Each test goes on from the one before.
import assert from "node:assert/strict";
import { readdir, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { mebibyte } from "../support/files.mjs";
import { defaultBinary } from "../support/paths.mjs";
import { output } from "../support/process.mjs";
import { startBoard } from "./support/board.mjs";
import { gibibyte, writeCard } from "./support/card.mjs";
import { newFolder, plainImage } from "./support/images.mjs";

const passphrase = "a passphrase for backups";

const card = await writeCard(test, plainImage());
const board = await startBoard(test, card);
let api;

/** An empty stick, and the options for QEMU that plug it in. */
async function newStick(name) {
  const path = join(card.folder, name);
  await writeFile(path, "");
  await truncate(path, 64 * mebibyte);
  const drive = ["-drive", `file=${path},if=none,id=${name},format=raw`];
  return { path, plug: [...drive, "-device", `usb-storage,drive=${name}`] };
}

function backupOutcome() {
  return board.until("the backup to end", async () => {
    const schedule = await api.get("/backup-schedule");
    return !schedule.isRunning && (schedule.lastSuccess || schedule.lastFailure) && schedule;
  });
}

async function backUp() {
  await backupOutcome();
  await api.post("/backup-schedule/run");
  const { lastSuccess, lastFailure } = await backupOutcome();
  assert.equal(lastFailure, null);
  return lastSuccess;
}

async function assertDataIntact() {
  await board.serving();
  const { tokens } = await api.get("/tokens");
  assert.equal(tokens[0].name, "kept");
}

test("a backup with no stick fails, and says why", async () => {
  const [, code] = await board.shows(/Setup code: (\S+)\r\n/);
  await board.serving();
  api = await board.setUp(code);
  await api.post("/tokens", { name: "kept" });
  await api.patch("/backup-schedule", { destination: "usb", passphrase });
  const { lastFailure } = await backupOutcome();
  assert.match(lastFailure.message, /No USB stick is plugged in/);
});

test("after a power cut and a move to a larger card, the data fills that card", async () => {
  await board.stop();
  await truncate(card.path, 8 * gibibyte);
  const stick = await newStick("fat");
  await output(["sh", "-c", 'echo "start=1MiB, type=e" | sfdisk "$0"', stick.path]);
  await output(["mkfs.fat", "--offset", "2048", stick.path, String(63 * 1024)]);

  board.powerOn(...stick.plug);
  await assertDataIntact();
  const { disk } = await api.get("/system");
  assert.ok(disk.totalBytes > 6 * gibibyte, `${disk.totalBytes} bytes`);
});

test("a backup to a FAT stick restores on another machine", async (t) => {
  await backUp();
  const folder = await newFolder(t);
  await output(["mcopy", "-i", `${join(card.folder, "fat")}@@1M`, "::*.pbbak", folder]);
  const [name] = await readdir(folder);
  const restore = [defaultBinary, "--data", join(folder, "data"), "restore", join(folder, name)];
  await output(restore, { env: { PATCHBAY_PASSPHRASE: passphrase } });
  await output(["grep", "--recursive", "--quiet", "kept", join(folder, "data")]);
});

test("a data partition that has lost its superblock is repaired", async () => {
  await board.stop();
  await card.overwrite("data", 0, Buffer.alloc(4096));
  const stick = await newStick("exfat");
  await output(["mkfs.exfat", stick.path]);

  board.powerOn(...stick.plug);
  await board.shows(/Repairing the data partition/);
  await assertDataIntact();
});

test("a backup goes to an exFAT stick that has no partitions, and leaves it clean", async () => {
  await backUp();
  const report = await output(["fsck.exfat", "-n", join(card.folder, "exfat")]);
  assert.match(report, /clean\. directories 1, files [1-9]/);
});

test("a data partition beyond repair is reported, and never formatted", async (t) => {
  await board.stop();
  const ruined = await writeCard(t, plainImage());
  await ruined.overwrite("data", 0, Buffer.alloc(mebibyte, "ruin"));
  const before = await ruined.digest("data", 128 * mebibyte);

  const other = await startBoard(t, ruined);
  await other.shows(/The data partition is damaged/);
  assert.doesNotMatch(other.console, /Setup code/);
  assert.equal(await ruined.digest("data", 128 * mebibyte), before);
});
