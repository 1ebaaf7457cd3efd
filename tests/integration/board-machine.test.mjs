import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { assertRefused } from "../support/api.mjs";
import { tokenNames } from "../support/backups.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { request } from "../support/http.mjs";
import { waitFor } from "../support/wait.mjs";

enterOwnNetwork();

const board = await own(test, startBoard());
const { admin } = board;

function lastCall(verb) {
  return board.calls(verb).at(-1).slice(1);
}

test("a new board is set to the defaults before it serves", async () => {
  assert.deepEqual(board.calls().slice(0, -1).sort(), [
    ["host-name", "patchbay"],
    ["network", "dhcp"],
    ["time-server"],
  ]);
  assert.deepEqual(board.calls().at(-1), ["serving"]);
  assert.equal((await admin.get("/system")).isBoard, true);
  assert.match(board.process.stderr, /Running \S+ from slot A\./);
});

test("the host name and the time server are applied, and again after a reboot", async () => {
  const changes = { hostName: "office-2", timeServer: "time.office.test" };
  const { hostName, timeServer } = await admin.patch("/machine", changes);
  assert.deepEqual({ hostName, timeServer }, changes);
  const named = await request(`${board.url}/api/v1/session`, {
    headers: { host: "office-2.local" },
  });
  assert.equal(named.status, 200);

  await board.startsAgainAfter(() => admin.post("/machine/reboot"));
  assert.deepEqual(board.boots, ["A", "A"]);
  for (const call of [
    ["host-name", "office-2"],
    ["time-server", "time.office.test"],
  ]) {
    assert.deepEqual(board.calls(call[0]).slice(-2), [call, call]);
  }
  await admin.patch("/machine", { timeServer: "" });
  assert.deepEqual([lastCall("time-server"), lastCall("host-name")], [[], ["office-2"]]);
});

test("the clock is set in seconds, unless the machine refuses that time", async (t) => {
  await admin.patch("/machine", { time: 1_900_000_000_000 });
  assert.deepEqual(lastCall("clock"), ["1900000000"]);
  await own(t, board.failControl("clock", "That time is too early."));
  const answer = await admin.request("PATCH", "/machine", { time: 1_800_000_000_000 });
  assertRefused(answer, 400, /too early/);
});

const mistakes = [
  { hostName: "" },
  { hostName: "two words" },
  { hostName: "office.local" },
  { hostName: "-office" },
  { hostName: "a".repeat(64) },
  { timeServer: "two words" },
  { timeServer: "-q" },
  { time: -1 },
  { time: "noon" },
  { colour: "red" },
];

test("bad settings are refused by name, and nothing beside them is applied", async () => {
  const before = [await admin.get("/machine"), board.calls()];
  for (const mistake of mistakes) {
    const answer = await admin.request("PATCH", "/machine", { hostName: "good", ...mistake });
    const field = Object.keys(mistake)[0].replace(/[A-Z]/, " ?$&");
    assertRefused(answer, 400, new RegExp(field, "i"));
  }
  assert.deepEqual([await admin.get("/machine"), board.calls()], before);
});

test("a change that the machine refuses shows its reason, and is not kept", async (t) => {
  await own(t, board.failControl("host-name", "The name cannot be set."));
  const answer = await admin.request("PATCH", "/machine", { hostName: "refused" });
  assertRefused(answer, 500, /The name cannot be set\./);
  assert.notEqual((await admin.get("/machine")).hostName, "refused");
});

test("a setting that fails at the start is logged, and the board serves", async (t) => {
  await own(t, board.failControl("time-server", "There is no time client."));
  await board.restart();
  assert.match(board.process.stderr, /There is no time client\./);
});

test("the log is the end of the machine's, in whole lines of valid text", async () => {
  const lines = Array.from({ length: 10_000 }, (_, index) => `kernel: line ${index}`);
  await writeFile(board.file("log"), `${lines.join("\n")}\nbad \xff byte\n`, "latin1");
  const shown = (await admin.get("/system/log")).lines;
  assert.match(shown.pop(), /^bad .? byte$/);
  assert.ok(shown.length > 100 && shown.join("\n").length <= 64 * 1024);
  assert.deepEqual(shown, lines.slice(-shown.length));
});

test("a factory reset returns to the default settings, and keeps the firmware", async () => {
  await board.createToken("erased");
  await admin.patch("/machine", { hostName: "erased", timeServer: "time.office.test" });
  const state = await board.bootState();
  await board.startsAgainAfter(() => admin.post("/system/factory-reset", { confirm: "erase" }));
  assert.deepEqual([lastCall("host-name"), lastCall("time-server")], [["patchbay"], []]);
  assert.deepEqual([await tokenNames(board), await board.bootState()], [[], state]);
});

test("on port 443, port 80 redirects to HTTPS", async (t) => {
  await own(t, startBoard({ port: 443, lease: "10.79.0.2/24" }));
  const { status, headers } = await request("http://10.79.0.2/chats?a=1");
  assert.deepEqual([status, headers.location], [308, "https://10.79.0.2/chats?a=1"]);
});

test("the watchdog is fed, but not while Patchbay stands still", async (t) => {
  const fedMoreThan = (fed, count) => {
    return waitFor("the watchdog to be fed", async () => (await fed.watchdogFeeds()) > count);
  };
  await fedMoreThan(board, 0);
  process.kill(board.process.pid, "SIGSTOP");
  const stopped = await own(t, { stop: () => process.kill(board.process.pid, "SIGCONT") });

  // Another board tells when a feed is overdue.
  const other = await own(t, startBoard({ keys: board.keys }));
  const feeds = await board.watchdogFeeds();
  await fedMoreThan(other, await other.watchdogFeeds());
  assert.equal(await board.watchdogFeeds(), feeds);
  stopped.stop();
  await fedMoreThan(board, feeds);
});
