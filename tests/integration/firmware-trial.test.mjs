// What follows the reboot. A trial waits for the network that the board had, so a test that pulls
// the cable holds the trial open.
import assert from "node:assert/strict";
import { readFile, rename, writeFile } from "node:fs/promises";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { assertRefused } from "../support/api.mjs";
import { tokenNames } from "../support/backups.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { request } from "../support/http.mjs";
import { assertSucceeded } from "../support/patchbay.mjs";
import { output } from "../support/process.mjs";
import { databaseFile, dumpDatabase, runSql } from "../support/stored-bytes.mjs";
import { waitFor } from "../support/wait.mjs";
import { Wire } from "../support/wire.mjs";

enterOwnNetwork();

const lease = "10.79.0.2/24";
const isPatchbays = "PRAGMA application_id = 0x50426179;";

async function startWithData(t, options) {
  const board = await own(t, startBoard({ lease, ...options }));
  const token = await board.createToken("saved before");
  return { board, token, update: await board.pack({ securityCounter: 2 }) };
}

async function pullCable(board) {
  await board.setLease("");
}

/** Waits until Patchbay answers on trial in this boot, counted from 1. */
function onTrial(board, boot) {
  return waitFor(`a trial in boot ${boot}`, async () => {
    const isThatRun = board.runs.length === boot;
    return isThatRun && (await board.api.get("/session").catch(() => null))?.updating;
  });
}

async function assertFellBack(board, reason) {
  assert.equal(board.boots.at(-1), "A");
  const { slots, lastUpdate, securityCounter } = await board.admin.get("/firmware");
  assert.deepEqual(slots[1], { name: "B", version: "2.0.0", state: "failed" });
  assert.deepEqual([lastUpdate.outcome, lastUpdate.version], ["failed", "2.0.0"]);
  assert.match(lastUpdate.reason, reason);
  assert.equal(securityCounter, 1);
  await board.createToken("saved after");
  assert.deepEqual(await tokenNames(board), ["saved after", "saved before"]);
}

/**
 * Both slots run one binary. So the trial gets a database of its own, which `sql` makes, as if the
 * new version saw the data that way. Gives what `inspect` says of it before and after.
 */
async function tryOnDatabase(board, update, sql, inspect) {
  const file = databaseFile(board);
  const seen = [];
  board.onBoot = async (slot) => {
    if (slot === "B") {
      await pullCable(board);
      await rename(file, board.file("saved.db"));
      await runSql(file, sql);
      seen.push(await inspect(file));
    } else {
      seen.push(await inspect(file));
      await rename(board.file("saved.db"), file);
    }
  };
  await board.startsAgainAfter(() => board.install(update));
  assert.deepEqual(board.boots, ["A", "B", "A"]);
  return seen;
}

test("an update", async (t) => {
  const { board, token, update } = await startWithData(t);
  const listTools = () => new Wire("modern", board.mcpUrl(), token).request("tools/list");
  board.onBoot = () => pullCable(board);
  assertSucceeded(await board.cli("firmware", "install", update.file));
  await onTrial(board, 2);

  await t.test("takes no writes and no calls while it is on trial", async () => {
    for (const api of [board.api, board.admin]) {
      assertRefused(await api.request("POST", "/tokens", { name: "early" }), 503, /update/);
      assertRefused(await api.request("POST", "/setup", {}), 503, /update/);
      assertRefused(await api.send("/firmware", update.bytes), 503, /update/);
    }
    assert.equal((await listTools()).status, 503);
    assert.equal(board.calls("serving").length, 1);
  });

  await t.test("serves the page and the health check meanwhile", async () => {
    for (const path of ["/", "/healthz"]) {
      assert.equal((await request(board.url + path)).status, 200);
    }
  });

  await t.test("leaves the old slot ready to boot meanwhile", async () => {
    const { BOOT_ORDER, BOOT_A_LEFT, BOOT_TRIAL } = await board.bootState();
    assert.deepEqual([BOOT_ORDER, BOOT_A_LEFT, BOOT_TRIAL], ["B A", "1", "B"]);
  });

  await t.test("is confirmed once it is healthy, with the data intact", async () => {
    await board.startsAgainAfter(() => board.setLease(lease));
    const { BOOT_ORDER, BOOT_A_LEFT, BOOT_TRIAL } = await board.bootState();
    assert.deepEqual([BOOT_ORDER, BOOT_A_LEFT, BOOT_TRIAL], ["B", "0", undefined]);
    const { slots, lastUpdate } = await board.admin.get("/firmware");
    assert.deepEqual(slots, [
      { name: "A", version: "1.0.0", state: "previous" },
      { name: "B", version: "2.0.0", state: "running" },
    ]);
    assert.deepEqual(lastUpdate, { outcome: "confirmed", version: "2.0.0", reason: null });
    assert.equal((await board.api.get("/session")).updating, false);
    assert.deepEqual((await listTools()).result.tools, []);
    assert.deepEqual(await tokenNames(board), ["saved before"]);
  });

  await t.test("then raises the security counter", async () => {
    const { bytes } = await board.pack({ securityCounter: 1 });
    assertRefused(await board.admin.send("/firmware", bytes), 400, /security counter/);
  });

  await t.test("never falls back after that", async () => {
    await board.startsAgainAfter(() => board.kill());
    await board.restart();
    assert.deepEqual(board.boots, ["A", "B", "B"]);
  });

  await t.test("is followed by one into the first slot, which needs no network now", async () => {
    const next = await board.pack({ version: "3.0.0", securityCounter: 2 });
    await board.startsAgainAfter(() => board.install(next));
    assert.equal(board.boots.at(-1), "A");
    assert.equal((await board.admin.get("/firmware")).lastUpdate.version, "3.0.0");
    const written = await readFile(board.file("root-A"));
    assert.ok(written.subarray(0, next.root.length).equals(next.root));
  });
});

test("an update that crashes twice falls back, and is not tried again", async (t) => {
  const { board, update } = await startWithData(t);
  board.onBoot = () => pullCable(board);
  await board.startsAgainAfter(async () => {
    await board.install(update);
    for (const boot of [2, 3]) {
      await onTrial(board, boot);
      await board.kill();
    }
  });
  await board.restart();
  assert.deepEqual(board.boots, ["A", "B", "B", "A", "A"]);
  await assertFellBack(board, /start|crash/);
});

test("after a kernel that does not boot, an update with the old counter installs", async (t) => {
  const { board, update } = await startWithData(t);
  board.brokenSlots.add("B");
  await board.startsAgainAfter(() => board.install(update));
  await assertFellBack(board, /start|crash/);

  const { slots } = await board.install(await board.pack({ version: "2.0.1" }), { reboot: false });
  assert.deepEqual(slots[1], { name: "B", version: "2.0.1", state: "pending" });
});

test("an update that could take no further update falls back", async (t) => {
  const { board, update } = await startWithData(t);
  const places = [board.file("keys/maker.pub"), board.file("hidden.pub")];
  board.onBoot = (slot) => rename(...(slot === "B" ? places : places.toReversed()));
  await board.startsAgainAfter(() => board.install(update));
  await assertFellBack(board, /trusts no key/);
});

test("an update that loses the network falls back, and its migration is undone", async (t) => {
  const { board, update } = await startWithData(t, { trialSeconds: 1 });
  // An address on a port without a link, as a broken driver leaves a static one, is no network.
  await output(["ip", "link", "add", "dead", "up", "type", "veth"]);
  await own(t, { stop: () => output(["ip", "link", "delete", "dead"]) });
  await output(["ip", "address", "add", "10.80.0.2/24", "dev", "dead"]);
  const [before, after] = await tryOnDatabase(board, update, isPatchbays, dumpDatabase);
  assert.equal(after, before);
  await assertFellBack(board, /network/);
});

test("a migration that fails midway falls back, with the database as it was", async (t) => {
  const { board, update } = await startWithData(t);
  const clash = `${isPatchbays} CREATE TABLE chats (note); INSERT INTO chats VALUES ('kept');`;
  const [before, after] = await tryOnDatabase(board, update, clash, dumpDatabase);
  assert.equal(after, before);
  await assertFellBack(board, /chats already exists/);

  await t.test("and the next failure is not given that reason", async () => {
    board.onBoot = () => {};
    board.brokenSlots.add("B");
    await board.startsAgainAfter(() => board.install(update));
    assert.doesNotMatch((await board.admin.get("/firmware")).lastUpdate.reason, /chats/);
  });
});

test("an update that is older than the database falls back, and leaves it untouched", async (t) => {
  const { board, update } = await startWithData(t);
  const newer = `${isPatchbays} PRAGMA user_version = 999;`;
  const [before, after] = await tryOnDatabase(board, update, newer, readFile);
  assert.ok(after.equals(before));
  await assertFellBack(board, /newer/);
});

test("a power cut during a migration's trial is followed by another, which commits", async (t) => {
  const { board, update } = await startWithData(t);
  board.onBoot = async () => {
    const isFirstTry = board.boots.length === 2;
    await board.setLease(isFirstTry ? "" : lease);
    if (isFirstTry) {
      await writeFile(databaseFile(board), "");
    }
  };
  await board.startsAgainAfter(async () => {
    await board.install(update);
    await onTrial(board, 2);
    await board.kill();
  });
  await board.createToken("saved after");
  await board.startsAgainAfter(() => board.kill());
  assert.deepEqual([board.boots, await tokenNames(board)], [["A", "B", "B"], ["saved after"]]);
});
