// The life of one board with 128 MB. Each test goes on from where the one before left it.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import test from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { serverPath } from "../support/api.mjs";
import { newChat } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { assertHolds, mebibyte, upload } from "../support/files.mjs";
import { open, request } from "../support/http.mjs";
import { startEverything } from "../support/official-servers.mjs";
import { patienceMs, startBoard, upstreamAddress } from "./support/board.mjs";
import { gibibyte, writeCard } from "./support/card.mjs";
import { buildImage, plainImage, programText, withProbe } from "./support/images.mjs";

const patchbayPid = "$(cat /run/services/patchbay)";
const content = randomBytes(5 * mebibyte);

const everything = await own(test, startEverything("http"));
const card = await writeCard(test, plainImage());
const bootPartition = await card.digest("boot");
const poweredOn = performance.now();
const board = await startBoard(test, card, { upstreamPort: new URL(everything.config.url).port });

/** What the first tests make, and every later version must still have. */
const saved = {};

const seconds = (since) => ((performance.now() - since) / 1000).toFixed(1);
const inMebibytes = (bytes) => `${(bytes / mebibyte).toFixed(1)} MiB`;

/** The official client, which trusts only the CA of the first start. */
async function connect(t) {
  async function fetchWithCa(url, { method, headers, body, signal }) {
    const response = await open(String(url), {
      ...{ method, body, signal, ca: saved.ca, servername: "patchbay.local" },
      headers: { ...Object.fromEntries(headers), authorization: `Bearer ${saved.token}` },
    });
    const status = response.statusCode;
    return new Response(Readable.toWeb(response), { status, headers: response.headers });
  }
  const client = new Client({ name: "patchbay-tests", version: "1.0.0" });
  const url = new URL(`${board.api.url}/mcp`);
  await client.connect(new StreamableHTTPClientTransport(url, { fetch: fetchWithCa }));
  await own(t, { stop: () => client.close() });
  return async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args });
    return result.content[0].text;
  };
}

async function addServer(name, config) {
  await saved.api.post("/servers", { name, ...config });
  const status = await board.until(`server ${name} to connect`, async () => {
    const { status } = await saved.api.get(serverPath(name));
    return (status.toolCount || status.state === "failed") && status;
  });
  assert.equal(status.state, "connected", status.reason);
}

async function assertDataIntact(t) {
  await assertHolds(saved.chat, saved.file, content);
  const call = await connect(t);
  assert.equal(await call("mcp__everything__echo", { message: "still" }), "Echo: still");
}

async function install({ update }, query = "") {
  const { size } = await stat(update);
  const { status, text } = await request(`${board.api.url}/api/v1/firmware${query}`, {
    ...saved.api.options,
    method: "POST",
    headers: { ...saved.api.options.headers, "content-length": size },
    body: createReadStream(update),
  });
  assert.equal(status, 200, text);
}

async function installWithProgram(t, version, program) {
  const files = { "usr/bin/patchbay": `#!/bin/sh\n${program}\n` };
  await install(await buildImage(t, { args: ["--version", version], files }));
}

async function assertFellBackFrom(t, failedVersion) {
  assert.equal(await board.nextSlot(), "B");
  await board.serving();
  const { version, slots, lastUpdate } = await saved.api.get("/firmware");
  assert.equal(version, "2.0.0");
  assert.deepEqual([lastUpdate.outcome, lastUpdate.version], ["failed", failedVersion]);
  assert.deepEqual(
    slots.map(({ state }) => state),
    ["failed", "running"],
  );
  await assertDataIntact(t);
}

test("the first visit takes the setup code from the console", async (t) => {
  const [, code] = await board.shows(/Setup code: (\S+)\r\n/);
  await board.serving();
  t.diagnostic(`First start: ${seconds(poweredOn)} s to an answer`);
  assert.match(board.console, /Patchbay is listening on https:\/\/10\.0\.2\.15/);

  saved.api = await board.setUp(code);
  saved.ca = (await request(`${board.api.url}/ca.pem`, board.api.options)).text;
  const log = (await saved.api.get("/system/log")).lines.join("\n");
  assert.match(log, /Running 1\.0\.0 from slot A\./);
  assert.match(log, /kernel: .*Linux version/);
  assert.ok(!log.includes(code), "The log holds the setup code");

  const { memory, machineMemory } = await saved.api.get("/system");
  assert.ok(machineMemory.totalBytes < 128 * mebibyte);
  t.diagnostic(`Resident: ${inMebibytes(memory.residentBytes)}`);
  t.diagnostic(`Available: ${inMebibytes(machineMemory.availableBytes)}`);
  t.diagnostic(`Total: ${inMebibytes(machineMemory.totalBytes)}`);
});

test("port 80 redirects to HTTPS", async () => {
  const url = `http://127.0.0.1:${board.httpPort}/chats`;
  const { status, headers } = await request(url, { headers: { host: "patchbay.local" } });
  assert.equal(Math.floor(status / 100), 3);
  assert.match(headers.location, /^https:\/\/patchbay\.local\//);
});

test("the data partition has grown to fill the card", async () => {
  const { start, size } = await card.partition("data");
  assert.equal(start + size, 4 * gibibyte);
  const { disk } = await saved.api.get("/system");
  assert.ok(disk.totalBytes > size * 0.95, `${disk.totalBytes} of ${size} bytes`);
});

test("a real server is called through the board, and a chat file is stored", async (t) => {
  await addServer("everything", { url: `http://${upstreamAddress}/mcp` });
  saved.token = (await saved.api.post("/tokens", { name: "editor" })).token;
  saved.chat = await newChat(saved.api);
  saved.file = await upload(saved.chat, "scan.bin", content);
  await assertDataIntact(t);
});

test("a local server runs confined", async (t) => {
  await addServer("shell", { command: "sh", args: ["-c", await programText("shell-server")] });
  const call = await connect(t);
  assert.equal(await call("mcp__shell__look"), "user 65534 sees []");
});

test("an update installs while calls are answered", async (t) => {
  const image = await buildImage(t, { args: ["--version", "2.0.0"], files: await withProbe() });
  const call = await connect(t);
  const samples = [];
  let isInstalling = true;
  async function keepCalling() {
    while (isInstalling) {
      assert.equal(await call("mcp__everything__echo", { message: "busy" }), "Echo: busy");
      const { install: progress } = await saved.api.get("/firmware");
      samples.push({ ...(await saved.api.get("/system")), state: progress?.state });
    }
  }
  const started = performance.now();
  const installing = install(image, "?reboot=false").finally(() => {
    isInstalling = false;
  });
  await Promise.all([installing, keepCalling()]);

  const calls = samples.filter(({ state }) => state === "writing").length;
  const resident = Math.max(...samples.map(({ memory }) => memory.residentBytes));
  const available = Math.min(...samples.map(({ machineMemory }) => machineMemory.availableBytes));
  t.diagnostic(`Install: ${seconds(started)} s, with ${samples.length} calls`);
  t.diagnostic(
    `Most resident: ${inMebibytes(resident)}, least available: ${inMebibytes(available)}`,
  );
  assert.ok(calls >= 2, `Only ${calls} calls were answered while the slot was written`);
  assert.ok(resident < 32 * mebibyte);

  const { BOOT_ORDER, BOOT_TRIAL, BOOT_B_LEFT, TRIAL_NEEDS } = await card.state();
  assert.deepEqual(
    [BOOT_ORDER, BOOT_TRIAL, BOOT_B_LEFT, TRIAL_NEEDS],
    ["B A", "B", "2", "network"],
  );
});

test("the new version is confirmed, with the data intact", async (t) => {
  const started = performance.now();
  await saved.api.post("/machine/reboot");
  assert.equal(await board.nextSlot(), "B");
  await board.shows(/Slot B is confirmed\./);
  await board.serving();
  t.diagnostic(`Reboot and trial: ${seconds(started)} s`);

  const { version, lastUpdate } = await saved.api.get("/firmware");
  assert.deepEqual([version, lastUpdate.outcome], ["2.0.0", "confirmed"]);
  const { BOOT_ORDER, BOOT_TRIAL, BOOT_A_LEFT } = await card.state();
  assert.deepEqual([BOOT_ORDER, BOOT_TRIAL, BOOT_A_LEFT], ["B", undefined, "0"]);
  await assertDataIntact(t);
  assert.doesNotMatch(await board.shell("cat /run/log/messages"), /recovering journal/);
});

test("only Patchbay listens for connections, and the root is read-only", async () => {
  const listening = await board.shell("busybox netstat -ltn");
  assert.deepEqual(listening.match(/(?<=:)\d+(?= )/g).sort(), ["443", "80"]);
  assert.match(await board.shell("cat /proc/mounts"), /^\/dev\/vda9 \/ squashfs ro,/m);
});

test("local servers share 32 MiB", async (t) => {
  const call = await connect(t);
  await call("mcp__shell__look");
  const servers = "/sys/fs/cgroup/patchbay/servers";
  assert.equal(Number(await board.shell(`cat ${servers}/memory.max`)), 32 * mebibyte);
  assert.match(await board.shell(`cat ${servers}/child-*/cgroup.procs`), /^\d+/);
});

test("the log stays small, and keeps its newest lines", async () => {
  await board.shell("seq -w 6000 | sed 's/.*/&&&&&&&&&&&&&&&&&&&&/' | logger; logger last of many");
  await board.until("the last line", async () => {
    const { lines } = await saved.api.get("/system/log");
    return lines.length > 100 && lines.some((line) => line.endsWith("last of many"));
  });
  assert.ok(Number(await board.shell("stat -c %s /run/log/messages")) < 270_000);
});

test("a confirmed Patchbay that crashes is started again, with no reboot", async (t) => {
  const readBootId = () => board.shell("cat /proc/sys/kernel/random/boot_id");
  const [earlier, bootId] = [await board.serving(), await readBootId()];
  await board.shell(`kill -KILL ${patchbayPid}`);
  await board.shows(/Patchbay ended with status 137/);
  await board.serving(earlier);
  assert.equal(await readBootId(), bootId);
  await assertDataIntact(t);
  const call = await connect(t);
  assert.match(await call("mcp__shell__look"), /^user 65534/);
});

test("Patchbay feeds the watchdog, with a timeout that a Raspberry Pi can keep", async () => {
  const watchdog = "/sys/class/watchdog/watchdog0";
  assert.equal(await board.shell(`cat ${watchdog}/state ${watchdog}/timeout`), "active\n63");
  assert.match(await board.shell(`ls -l /proc/${patchbayPid}/fd`), /\/dev\/watchdog/);
});

test("a signed image that cannot start falls back", async (t) => {
  await installWithProgram(t, "3.0.0", "exit 1");
  for (const _ of ["first try", "second try"]) {
    assert.equal(await board.nextSlot(), "A");
    await board.shows(/Patchbay did not start/);
  }
  await assertFellBackFrom(t, "3.0.0");
});

test("a power cut and then the watchdog end a trial that hangs", async (t) => {
  await installWithProgram(t, "4.0.0", `echo Hanging; exec sleep ${patienceMs}`);
  assert.equal(await board.nextSlot(), "A");
  await board.stop();

  board.powerOn();
  assert.equal(await board.nextSlot(), "A");
  await board.shows(/Hanging/);
  const started = performance.now();
  const [sinceHanging] = await board.shows(/.*?U-Boot 20/s);
  t.diagnostic(`The watchdog reset the board after ${seconds(started)} s`);
  assert.doesNotMatch(sinceHanging, /reboot|panic/i);
  await assertFellBackFrom(t, "4.0.0");
});

test("nothing has written to the boot partition", async () => {
  assert.equal(await card.digest("boot"), bootPartition);
});
