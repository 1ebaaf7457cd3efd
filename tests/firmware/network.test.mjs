// A board with no screen and no clock battery, in an office. Each test goes on from the one before.
import assert from "node:assert/strict";
import test from "node:test";
import { Api } from "../support/api.mjs";
import { administrator } from "../support/patchbay.mjs";
import { apiAt, sessionIfUp, startBoardOnTap } from "./support/board.mjs";
import { writeCard } from "./support/card.mjs";
import { buildImage, withProbe } from "./support/images.mjs";
import {
  askByMdns,
  leasedAddress,
  router,
  startOffice,
  startTimeServer,
  tap,
} from "./support/office.mjs";

const dayMs = 86_400_000;
const fixedAddress = "192.168.77.50";
const code = "OFFICE2024";

const dnsmasq = await startOffice(test);
const beforeBuild = Date.now() - 1000;
const card = await writeCard(test, await buildImage(test, { files: await withProbe() }));
await card.mtools("boot", "mdel", "::patchbay.txt");
await card.putBootFile(
  "PATCHBAY.TXT",
  `setup_code = ${code}\r\naddress = ${fixedAddress}/24\r\ngateway = ${router}\r\n`,
);
const board = await startBoardOnTap(test, card, tap, ["-rtc", "base=2001-01-01"]);
let api;

/** Waits for the board at this address, and keeps the administrator's session. */
async function reachAt(address) {
  board.api = apiAt(address);
  api = new Api(board.api.url, api?.options);
  return board.serving();
}

async function cutPower(whileOff) {
  await board.stop();
  await whileOff?.();
  board.powerOn();
  return board.serving();
}

async function aheadMs() {
  const { time } = await api.get("/system");
  return time - Date.now();
}

function clockReaches(expectedAheadMs) {
  return board.until("the clock to be synchronized", async () => {
    const { timeIsSynchronized } = await api.get("/machine");
    return timeIsSynchronized && Math.abs((await aheadMs()) - expectedAheadMs) < 30_000;
  });
}

function isFoundAs(name, address) {
  return board.until(`${name}.local`, async () => (await askByMdns(name)) === address);
}

test("PATCHBAY.TXT gives the address and the setup code", async () => {
  await reachAt(fixedAddress);
  api = await board.setUp(code);
  assert.match(await board.shell("ip route"), new RegExp(`^default via ${router} `, "m"));
  assert.doesNotMatch(dnsmasq.stderr, /DHCPDISCOVER/);
});

test("the clock starts no earlier than the image was made", async () => {
  const { time } = await api.get("/system");
  assert.ok(time >= beforeBuild, new Date(time).toISOString());
  assert.equal((await api.get("/machine")).timeIsSynchronized, false);
});

test("patchbay.local is found by mDNS", () => isFoundAs("patchbay", fixedAddress));

test("the administrator's time server is found by DNS, and sets the clock", async (t) => {
  await startTimeServer(t, 2 * dayMs);
  await api.patch("/machine", { timeServer: "time.office.test" });
  await clockReaches(2 * dayMs);
  await api.patch("/machine", { timeServer: "" });
});

test("an address that is not confirmed is undone", async () => {
  await api.put("/machine/network", { address: "192.168.77.60/24", confirmSeconds: 15 });
  await reachAt("192.168.77.60");
  await reachAt(fixedAddress);
  assert.equal(await sessionIfUp(apiAt("192.168.77.60")), null);
});

test("DHCP gives an address and a time server, and learns the host name", async (t) => {
  await startTimeServer(t, dayMs);
  await api.put("/machine/network", { address: "" });
  await reachAt(leasedAddress);
  const { addresses } = await api.post("/machine/network/confirm");
  assert.deepEqual(addresses, [leasedAddress]);
  assert.match(dnsmasq.stderr, /DHCPACK.* patchbay$/m);
  await clockReaches(dayMs);
});

test("a new host name reaches mDNS and DHCP, and the address stays", async () => {
  await board.shell("logger renaming");
  await api.patch("/machine", { hostName: "reception" });
  await isFoundAs("reception", leasedAddress);
  await board.until("DHCP to learn the name", () => /DHCPACK.* reception$/m.test(dnsmasq.stderr));
  assert.equal(await askByMdns("patchbay"), undefined);
  const log = await board.shell("sed -n '/renaming/,$p' /run/log/messages");
  assert.doesNotMatch(log, /Withdrawing address|no longer relevant/);
});

test("the same settings again restart nothing", async () => {
  const services = "cd /run/services && cat network mdns time";
  const before = await board.shell(services);
  const control = "/usr/lib/patchbay/control";
  await board.shell(`${control} host-name reception && ${control} network dhcp`);
  await board.shell(`${control} time-server`);
  await board.shell(`kill -0 ${before.replaceAll("\n", " ")}`);
});

test("after a power cut the clock has not gone back, and patchbay.txt.txt resets the password", async () => {
  // The clock was a day further ahead earlier, and that must not come back.
  const time = Date.now() + dayMs / 2;
  await api.patch("/machine", { time });
  const session = await cutPower(() =>
    card.putBootFile("patchbay.txt.txt", `setup_code = ${code}\r\nreset_password = yes\r\n`),
  );
  assert.equal(session.passwordReset, true);
  const password = `${administrator.password} 2`;
  api = board.api.withSession(
    await board.api.request("POST", "/password-reset", { code, password }),
  );

  const restored = (await api.get("/system")).time;
  assert.ok(restored >= time && restored < time + dayMs / 24, new Date(restored).toISOString());
  assert.equal((await api.get("/machine")).hostName, "reception");
});
