// Writing an update into the other slot. No test here reboots.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { assertRefused } from "../support/api.mjs";
import { slotBytes, startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { textOf } from "../support/content.mjs";
import { unfinishedBody } from "../support/files.mjs";
import { createKey, regionsOf, withChangedByte } from "../support/firmware.mjs";
import { asGateway } from "../support/gateway.mjs";
import { listen } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { assertOneLineFailure, assertSucceeded, onSmallDisk } from "../support/patchbay.mjs";
import { waitFor } from "../support/wait.mjs";

enterOwnNetwork();

const gateway = await asGateway(test, startBoard({ securityCounter: 5 }));
const { patchbay: board } = gateway;
const api = board.api.withToken(await board.createToken("updater", "api"));
const pack = (options) => board.pack({ securityCounter: 5, ...options });
const update = await pack();
const { bytes } = update;
const half = Math.floor(bytes.length / 2);
const stranger = await createKey(board.file("."), "stranger");

const source = await own(test, listen(createServer(serveUpdate)));
const sourceUrl = `http://127.0.0.1:${source.port}`;

function serveUpdate({ url }, response) {
  const location = { "/latest": `${sourceUrl}/moved`, "/moved": "/update", "/loop": "/loop" }[url];
  if (location) {
    response.writeHead(302, { location }).end();
  } else if (url === "/update") {
    response.end(bytes);
  } else if (url === "/cut" || url === "/stalled") {
    response.writeHead(200, { "content-length": bytes.length });
    response.write(bytes.subarray(0, half), () => url === "/cut" && response.socket.end());
  } else {
    response.writeHead(404).end();
  }
}

function readSlot(name) {
  return Promise.all(["kernel", "root"].map((part) => readFile(board.file(`${part}-${name}`))));
}

function installState(wanted) {
  return waitFor(`an install that is ${wanted}`, async () => {
    const { install } = await api.get("/firmware");
    const hasBegun = wanted !== "writing" || install?.doneBytes > 0;
    return install?.state === wanted && hasBegun && install;
  });
}

async function startUpload() {
  const body = unfinishedBody(bytes.subarray(0, half));
  const answer = api.send("/firmware?reboot=false", body).catch((error) => error);
  return { body, answer, install: await installState("writing") };
}

async function assertRunningSlotUntouched() {
  const zeros = Buffer.alloc(slotBytes);
  assert.ok((await readSlot("A")).every((part) => part.equals(zeros)));
  const { BOOT_A_LEFT, RELEASE_A } = await board.bootState();
  assert.deepEqual([BOOT_A_LEFT, RELEASE_A, board.calls("reboot")], ["1", "1.0.0 5", []]);
}

async function assertNothingToTry() {
  await assertRunningSlotUntouched();
  const { BOOT_ORDER, BOOT_B_LEFT, BOOT_TRIAL } = await board.bootState();
  assert.deepEqual([BOOT_ORDER, BOOT_B_LEFT, BOOT_TRIAL], ["A", "0", undefined]);
}

async function assertInstalled({ kernel, root, version }) {
  await assertRunningSlotUntouched();
  const written = await readSlot("B");
  for (const [index, part] of [kernel, root].entries()) {
    assert.ok(written[index].subarray(0, part.length).equals(part));
    assert.equal(written[index].length, slotBytes);
  }
  const { BOOT_ORDER, BOOT_B_LEFT, BOOT_TRIAL } = await board.bootState();
  assert.deepEqual([BOOT_ORDER, BOOT_B_LEFT, BOOT_TRIAL], ["B A", "2", "B"]);
  const { slots } = await api.get("/firmware");
  assert.deepEqual(slots[1], { name: "B", version, state: "pending" });
}

test("a new board runs slot A, and the other is empty", async () => {
  const { trustedKeys, version: _version, ...firmware } = await api.get("/firmware");
  assert.match(trustedKeys.join(), /^[0-9a-f]{16}$/);
  assert.deepEqual(firmware, {
    board: update.board,
    securityCounter: 5,
    slots: [
      { name: "A", version: "1.0.0", state: "running" },
      { name: "B", version: null, state: "empty" },
    ],
    lastUpdate: null,
    install: null,
  });
});

const regions = regionsOf(bytes);
const packed = (options) => async () => (await pack(options)).bytes;
const changedAt = (offset) => () => withChangedByte(bytes, offset);
const cutAt = (offset) => () => bytes.subarray(0, offset);

const refusals = {
  "a stranger's signature": [packed({ keys: [stranger] }), /trust/, 403],
  "another board": [packed({ board: "other-board" }), /other-board.*fake-board/],
  "a lower security counter": [packed({ securityCounter: 4 }), /security counter/],
  "a root too large for the slot": [packed({ root: Buffer.alloc(slotBytes + 1) }), /large|fit/],
  "a changed magic": [changedAt(0), /not a .*update/],
  "a changed format": [changedAt(5), /format/],
  "a changed manifest length": [changedAt(8), /signature/],
  "a huge manifest length": [changedAt(11), /damaged/],
  "a changed key count": [changedAt(12), /damaged/],
  "a changed manifest": [changedAt(regions.manifest + 5), /signature/],
  "a changed signature": [changedAt(regions.signatures), /signature/],
  "a changed frame header": [changedAt(regions.chunks + 4), /damaged/],
  "a changed root": [changedAt(half), /damaged/],
  "a changed last byte": [changedAt(bytes.length - 1), /damaged/],
  "no bytes": [cutAt(0), /cut|not a .*update/],
  "half a manifest": [cutAt(regions.manifest + 20), /cut/],
  "no payload": [cutAt(regions.chunks), /cut/],
  "a missing last byte": [cutAt(-1), /cut/],
  "an extra byte": [() => Buffer.concat([bytes, Buffer.alloc(1)]), /after its end/],
};

for (const [fault, [make, reason, status = 400]] of Object.entries(refusals)) {
  test(`an update with ${fault} is refused, with the reason`, async () => {
    const answer = await api.send("/firmware", await make());
    assertRefused(answer, status, reason);
    const { install } = await api.get("/firmware");
    assert.deepEqual([install.state, install.error], ["refused", answer.json.error.message]);
    await assertNothingToTry();
  });
}

test("an update with a changed key is refused", async () => {
  const { status } = await api.send("/firmware", withChangedByte(bytes, regions.keys));
  assert.ok([400, 403].includes(status), `It answered ${status}`);
  await assertNothingToTry();
});

test("an update is refused when the disk has no room to migrate", async (t) => {
  const small = await own(t, startBoard({ keys: board.keys, emulator: onSmallDisk(16) }));
  assertRefused(await (await small.setUp()).send("/firmware", bytes), 507, /migrate/);
  assert.equal((await small.bootState()).BOOT_ORDER, "A");
});

test("an upload that is dropped installs nothing", async () => {
  const { body } = await startUpload();
  body.destroy();
  await installState("refused");
  await assertNothingToTry();
});

test("an upload that is cancelled installs nothing", async () => {
  const { body } = await startUpload();
  await api.delete("/firmware/install");
  assert.match((await installState("refused")).error, /cancelled/);
  body.destroy();
  await assertNothingToTry();
});

const failedFetches = { "/absent": /404/, "/cut": /cut|closed|ended/, "/loop": /redirect/ };

for (const [path, reason] of Object.entries(failedFetches)) {
  test(`a fetch of ${path} fails, with the reason`, async () => {
    await api.post("/firmware/fetch", { url: sourceUrl + path });
    assert.match((await installState("refused")).error, reason);
    await assertNothingToTry();
  });
}

test("a fetch needs an HTTP address", async () => {
  for (const url of ["", "update.pbfw", `file://${update.file}`]) {
    assertRefused(await api.request("POST", "/firmware/fetch", { url }), 400, /url|address/i);
  }
});

test("a fetch that is cancelled hangs up, and installs nothing", async () => {
  await source.drop();
  await api.post("/firmware/fetch", { url: `${sourceUrl}/stalled` });
  await installState("writing");
  await api.delete("/firmware/install");
  assert.match((await installState("refused")).error, /cancelled/);
  await waitFor("the download to close", () => source.sockets.size === 0);
  await assertNothingToTry();
});

test("during an upload, calls are answered and a second install is refused", async (t) => {
  await gateway.add(t, "peer", startMock());
  const { body, answer, install } = await startUpload();
  assert.equal(install.version, update.version);
  assert.ok(install.doneBytes < install.totalBytes);

  const { result } = await gateway.wire("modern", "peer").call("echo", { message: "busy" });
  assert.equal(textOf(result), "Echo: busy");
  assertRefused(await api.send("/firmware", bytes), 409);
  assertRefused(await api.request("POST", "/firmware/fetch", { url: `${sourceUrl}/update` }), 409);
  await assertNothingToTry();

  body.end(bytes.subarray(half));
  const { state, doneBytes } = (await answer).json.install;
  assert.deepEqual([state, doneBytes], ["installed", install.totalBytes]);
  await assertInstalled(update);
});

test("an update that waits for the reboot outlives an untrusted one", async () => {
  await board.install(update, { reboot: false });
  assertRefused(await api.send("/firmware", (await pack({ keys: [stranger] })).bytes), 403);
  await assertInstalled(update);
});

test("an update that is partly overwritten by a damaged one is never booted", async () => {
  await board.install(update, { reboot: false });
  assertRefused(await api.send("/firmware", (await pack()).bytes.subarray(0, half)), 400);
  await assertNothingToTry();
});

test("a fetch follows redirects", async () => {
  await api.post("/firmware/fetch", { url: `${sourceUrl}/latest`, reboot: false });
  await installState("installed");
  await assertInstalled(update);
});

test("an older version that fills the slot installs, under an unknown second key", async () => {
  const keys = [stranger, ...board.keys];
  const full = await pack({ version: "0.9", keys, root: randomBytes(slotBytes) });
  await board.install(full, { reboot: false });
  await assertInstalled(full);
});

test("firmware install takes a file or an address, and status shows the outcome", async () => {
  const local = await pack({ version: "3.0.0" });
  assertSucceeded(await board.cli("firmware", "install", local.file, "--no-reboot"));
  await assertInstalled(local);
  assertSucceeded(await board.cli("firmware", "install", `${sourceUrl}/latest`, "--no-reboot"));
  await assertInstalled(update);

  const shown = assertSucceeded(await board.cli("firmware", "status", "--json"));
  assert.deepEqual(JSON.parse(shown), await api.get("/firmware"));
  assert.match(assertSucceeded(await board.cli("firmware", "status")), /B.*2\.0\.0/);
});

test("firmware install fails with one line that names the cause", async () => {
  await writeFile(board.file("notes.txt"), "These are no update, however long they go on.");
  const causes = [
    [(await pack({ keys: [stranger] })).file, /trust/],
    [board.file("notes.txt"), /not a .*update/],
    [board.file("absent.pbfw"), /absent\.pbfw/],
    [`${sourceUrl}/absent`, /404/],
  ];
  for (const [argument, cause] of causes) {
    assertOneLineFailure(await board.cli("firmware", "install", argument), cause);
  }
});
