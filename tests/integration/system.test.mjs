// The system routes on an ordinary host.
import assert from "node:assert/strict";
import { statfs } from "node:fs/promises";
import { totalmem } from "node:os";
import test from "node:test";
import { assertRefused } from "../support/api.mjs";
import { tokenNames } from "../support/backups.mjs";
import { newChat } from "../support/chat.mjs";
import { upload } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { administrator, assertOneLineFailure } from "../support/patchbay.mjs";
import { startProbe } from "../support/stdio.mjs";
import { storedBytes } from "../support/stored-bytes.mjs";

const startedAt = Date.now();
const { admin, patchbay } = await startGateway(test, { listen: "0.0.0.0:0" });

test("the figures are the host's", async () => {
  const { isBoard, time, uptimeSeconds, machineMemory, disk } = await admin.get("/system");
  assert.equal(isBoard, false);
  assert.ok(startedAt <= time && time <= Date.now());
  assert.ok(uptimeSeconds >= 0 && uptimeSeconds <= (Date.now() - startedAt) / 1000 + 1);
  assert.equal(machineMemory.totalBytes, totalmem());
  assert.ok(machineMemory.availableBytes > 0 && machineMemory.availableBytes < totalmem());
  const { blocks, bsize } = await statfs(patchbay.dataDirectory);
  assert.equal(disk.totalBytes, blocks * bsize);
  assert.ok(disk.freeBytes > 0 && disk.freeBytes < disk.totalBytes);
});

test("the board's routes and commands say that this is none", async () => {
  const routes = ["GET /machine", "POST /machine/reboot", "GET /firmware", "POST /firmware"];
  for (const route of routes) {
    assertRefused(await admin.request(...route.split(" ")), 404, /no board/);
  }
  assertOneLineFailure(await patchbay.cli("firmware", "status"), /no board/);
});

test("the log is Patchbay's own, without the setup code", async () => {
  const log = (await admin.get("/system/log")).lines.join("\n");
  assert.match(log, /Made a new local CA/);
  assert.ok(!log.includes(await patchbay.setupCode()));
});

test("a factory reset", async (t) => {
  const { patchbay } = await startGateway(t);
  const oldCode = await patchbay.setupCode();
  const browser = await patchbay.setUp();
  const script = patchbay.api.withToken(await patchbay.createToken("script", "api"));
  const reset = (api, confirm) => api.request("POST", "/system/factory-reset", { confirm });

  await t.test("needs a person, and the word", async () => {
    assertRefused(await reset(script, "erase"), 403, /person/);
    assertRefused(await reset(browser, "yes"), 400, /erase/);
    assert.deepEqual(await tokenNames(patchbay), ["script", "tests"]);
  });

  await t.test("leaves nothing of the data, and asks for setup at the same address", async () => {
    await patchbay.addServer("erased-server", startProbe().config);
    await upload(await newChat(browser), "a.txt", "erased-content");
    assert.match(await storedBytes(patchbay), /erased-/);

    await patchbay.startsAgainAfter(() => reset(browser, "erase"));
    assert.doesNotMatch(await storedBytes(patchbay), /erased-/);
    assert.equal((await patchbay.admin.get("/system")).children, 0);
    for (const api of [browser, script]) {
      assertRefused(await api.request("GET", "/servers"), 401);
    }
    await patchbay.process.waitForOutput(/Setup code.*Setup code/s);
    const stale = await patchbay.api.request("POST", "/setup", { code: oldCode, ...administrator });
    assertRefused(stale, 403, /code/);
    assert.deepEqual(await (await patchbay.setUp()).get("/servers"), { servers: [] });
  });
});
