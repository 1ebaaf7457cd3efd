import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { own } from "../support/cleanup.mjs";
import { withChangedByte } from "../support/firmware.mjs";
import { startPatchbay } from "../support/patchbay.mjs";
import { temporaryDirectory } from "../support/paths.mjs";
import { startSite } from "./browser.mjs";

const { gateway, stranger, signedIn } = await startSite(test, {}, { timezoneId: "Asia/Kolkata" });
const passphrase = "100% sûr 口令 phrase";
const twice = { Passphrase: passphrase, "Repeat the passphrase": passphrase };

async function openBackup(t) {
  const tab = await signedIn(t);
  await tab.follow("System");
  await tab.follow("Backup");
  return tab;
}

async function downloadBackup(tab) {
  const card = tab.within("Download a backup");
  await card.fill(twice);
  return readFile(await tab.download(card.get("button", "Download")));
}

async function check(tab, bytes, typed = passphrase) {
  await tab.pick("Backup file", "office.pbbak", bytes);
  await tab.fill({ "Its passphrase": typed });
  await tab.press("Check the backup");
}

async function tokenNames({ admin }) {
  const { tokens } = await admin.get("/tokens");
  return tokens.map(({ name }) => name);
}

test("a downloaded backup is previewed, and then replaces what came after it", async (t) => {
  const tab = await openBackup(t);
  const card = tab.within("Download a backup");
  await card.fill({ Passphrase: passphrase, "Repeat the passphrase": "something else" });
  await card.press("Download");
  await card.sees("The two passphrases differ.");

  const bytes = await downloadBackup(tab);
  await gateway.patchbay.createToken("later");
  await check(tab, bytes, "not the passphrase");
  await tab.within("Restore").alerts(/passphrase/);
  await tab.assertAccessible();

  await check(tab, bytes);
  const dialog = tab.within("Restore this backup?", "dialog");
  await dialog.sees(/^\d+ \w+ \d{4}, [\d:]+$/);
  await dialog.sees("Everything since then is lost");
  await tab.assertAccessible();
  assert.deepEqual(await tokenNames(gateway), ["tests", "later"]);

  await dialog.press("Restore");
  await tab.sees("The backup is restored.");
  assert.deepEqual(await tokenNames(gateway), ["tests"]);
});

test("a restore that is cancelled or damaged replaces nothing", async (t) => {
  const tab = await openBackup(t);
  const bytes = await downloadBackup(tab);
  const { runId } = await gateway.admin.get("/session");

  await check(tab, withChangedByte(bytes, bytes.length - 100));
  await tab.press("Restore");
  await tab.within("Restore").alerts(/damaged/);

  await tab.throttle();
  await check(tab, Buffer.concat([bytes, randomBytes(8 * 2 ** 20)]));
  await tab.press("Restore");
  await tab.get("progressbar", "Uploading…").waitFor();
  await tab.press("Cancel");
  await tab.page.getByRole("button", { name: "Check the backup", disabled: false }).waitFor();
  assert.equal(await tab.page.getByRole("alert").count(), 0);
  assert.equal((await gateway.admin.get("/session")).runId, runId);
});

test("a new Patchbay is restored from its setup page, with the setup code", async (t) => {
  const bytes = await downloadBackup(await openBackup(t));
  const fresh = await own(t, startPatchbay());
  const tab = await stranger(t, fresh.url);
  await tab.open();
  await tab.fill({ "Setup code": "AAAA–AAAA–AAAA" });
  await tab.press("Restore a backup instead");
  await check(tab, bytes);
  await tab.alerts(/code/);
  await tab.assertAccessible();

  await tab.fill({ "Setup code": (await fresh.setupCode()).toLowerCase() });
  await tab.confirm("Check the backup", "Restore");
  await tab.sees("The backup is restored.");
  await tab.signIn();
  await tab.sees("No servers yet");
  assert.deepEqual(await tokenNames(fresh), ["tests"]);
});

test("the schedule keeps local time, and its failure shows on every page", async (t) => {
  const folder = join((await own(t, temporaryDirectory())).path, "<b>backups");
  const tab = await openBackup(t);
  const card = tab.within("Daily backup");
  await card.get("switch", "Back up to a folder").click();
  await card.fill({ Folder: folder, "Keep the newest": "3", ...twice });
  await card.field("Every day at").selectOption({ label: "02:30" });
  await card.press("Save");
  await card.alerts(/folder/i);

  await mkdir(folder);
  await card.press("Save");
  await card.sees(/^patchbay-.*\.pbbak$/);
  await card.sees((await readdir(folder))[0]);
  const { hourUtc, keep } = await gateway.admin.get("/backup-schedule");
  assert.deepEqual([hourUtc, keep], [21, 3]);
  assert.equal(await card.field("Passphrase").inputValue(), "");

  await rm(folder, { recursive: true });
  await card.press("Back up now");
  await card.sees("Last failure");
  await tab.assertAccessible();
  await tab.follow("Servers");
  await tab.page.reload();
  await tab.sees("The daily backup failed");
  await tab.sees((await gateway.admin.get("/backup-schedule")).lastFailure.message);

  await mkdir(folder);
  await tab.follow("Details");
  await card.press("Back up now");
  await tab.page.getByText("The daily backup failed").waitFor({ state: "detached" });

  await card.get("switch", "Back up to a folder").click();
  await card.press("Save");
  await tab.sees("Daily backups are off.");
  assert.equal((await gateway.admin.get("/backup-schedule")).destination, "");
});
