// An office's network on a tap device: DHCP, DNS, a time server, and a computer that asks by mDNS.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { own } from "../../support/cleanup.mjs";
import { output, Process } from "../../support/process.mjs";
import { waitFor } from "../../support/wait.mjs";

export const tap = "office0";
export const router = "192.168.77.1";
export const leasedAddress = "192.168.77.100";

const secondsFrom1900To1970 = 2_208_988_800;

async function bind(owner, port, address) {
  const socket = createSocket("udp4");
  await once(socket.bind(port, address), "listening");
  await own(owner, { stop: () => socket.close() });
  return socket;
}

/** Gives dnsmasq, which offers `leasedAddress`, and knows the router as time.office.test. */
export async function startOffice(owner) {
  const advice = "This test needs a network namespace of its own: use toolchains/test.sh";
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], advice);
  await output(["ip", "tuntap", "add", tap, "mode", "tap"]);
  await own(owner, { stop: () => output(["ip", "link", "delete", tap]) });
  await output(["ip", "address", "add", `${router}/24`, "dev", tap]);
  await output(["ip", "link", "set", tap, "up"]);

  const dnsmasq = new Process([
    ...["dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts"],
    ...["--leasefile-ro", "--no-ping", "--log-queries", `--interface=${tap}`],
    `--dhcp-range=${leasedAddress},${leasedAddress},255.255.255.0`,
    `--dhcp-option=option:ntp-server,${router}`,
    `--host-record=time.office.test,${router}`,
  ]);
  await own(owner, dnsmasq);
  await waitFor("dnsmasq to start", () => dnsmasq.stderr.includes("DHCP, IP range"));
  return dnsmasq;
}

/** An NTP server on the router, whose clock is this far ahead of the host's. */
export async function startTimeServer(owner, aheadMs) {
  const socket = await bind(owner, 123, router);
  socket.on("message", (question, { port, address }) => {
    const nowMs = BigInt(Date.now() + aheadMs + secondsFrom1900To1970 * 1000);
    const now = BigInt.asUintN(64, (nowMs << 32n) / 1000n);
    const [version4Server, stratum, precision] = [0x24, 1, -10];
    const answer = Buffer.alloc(48);
    answer.set([version4Server, stratum, question[2], precision]);
    question.copy(answer, 24, 40, 48);
    for (const offset of [16, 32, 40]) {
      answer.writeBigUInt64BE(now, offset);
    }
    socket.send(answer, port, address);
  });
}

/** Asks by multicast for NAME.local, and gives its address, or nothing if no answer comes soon. */
export async function askByMdns(name) {
  const labels = [name, "local", ""].flatMap((label) => [label.length, ...Buffer.from(label)]);
  const oneQuestion = [0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
  const internetAddress = [0, 1, 0, 1];
  const socket = createSocket("udp4");
  await once(socket.bind(0, router), "listening");
  socket.setMulticastInterface(router);
  socket.send(Buffer.from([...oneQuestion, ...labels, ...internetAddress]), 5353, "224.0.0.251");
  const answer = await Promise.race([once(socket, "message"), pause(1000)]);
  socket.close();
  return answer?.[0].subarray(-4).join(".");
}
