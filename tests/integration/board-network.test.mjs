// A new address stays only if it is seen to work.
import assert from "node:assert/strict";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { Api, assertRefused } from "../support/api.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { open, request } from "../support/http.mjs";
import { waitFor } from "../support/wait.mjs";

enterOwnNetwork();

const lease = "10.79.0.2/24";
const dhcp = { address: "", gateway: "", dns: [] };
const fixed = { address: "10.79.1.50/24", gateway: "10.79.1.1", dns: ["10.79.1.2", "10.79.1.3"] };
const other = { address: "10.79.2.50/24", gateway: "", dns: [] };
const confirmPath = "/machine/network/confirm";

const board = await own(test, startBoard({ lease }));
const { admin } = board;
const token = await board.createToken("tests", "api");
const { text: ca } = await request(`${board.url}/ca.pem`);

/** The API at an address, once the board is there with a certificate for it. */
async function reach(address) {
  const [host] = address.split("/");
  const api = new Api(`https://${host}:${board.port}`, { ca }).withToken(token);
  await waitFor(`the board at ${host}`, () => api.get("/machine").catch(() => null));
  return api;
}

async function assertSettlesOn(network) {
  const address = network.address || lease;
  await waitFor(`the address ${address}`, async () => {
    return board.address === address && !(await admin.get("/machine")).pendingNetwork;
  });
  const api = await reach(address);
  const machine = await api.get("/machine");
  assert.deepEqual([machine.network, machine.addresses], [network, [address.split("/")[0]]]);
}

test("the certificate that a browser accepted outlives a boot before the lease", async () => {
  async function fingerprint() {
    const response = await open(`${(await reach(lease)).url}/healthz`, { ca });
    const { fingerprint256 } = response.socket.getPeerCertificate();
    response.destroy();
    return fingerprint256;
  }
  const before = await fingerprint();
  await board.setLease("");
  await board.restart();
  await board.setLease(lease);
  assert.equal(await fingerprint(), before);
});

test("an address that is not confirmed in time is undone", async () => {
  const earlier = board.calls().length;
  await admin.put("/machine/network", { ...other, confirmSeconds: 1 });
  await waitFor("the change and its undoing", () => board.calls("network", earlier).length === 2);
  assert.deepEqual(board.calls("network", earlier)[0], ["network", "static", other.address, ""]);
  await assertSettlesOn(dhcp);
  assertRefused(await admin.request("POST", confirmPath), 409);
});

test("a static address", async (t) => {
  const answer = await (await reach(lease)).request("PUT", "/machine/network", fixed);
  const api = await reach(fixed.address);

  await t.test("is applied after the answer has left, and shown on the console", async () => {
    const { network, pendingNetwork } = answer.json;
    assert.deepEqual([answer.status, network, pendingNetwork.network], [202, dhcp, fixed]);
    assert.ok(pendingNetwork.secondsLeft > 250);
    await waitFor("the change", () => board.calls("network").at(-1)[2] === fixed.address);
    await board.process.waitForOutput(/listening on https:\/\/10\.79\.1\.50:/);
    const call = ["network", "static", fixed.address, fixed.gateway, ...fixed.dns];
    assert.deepEqual(board.calls("network").at(-1), call);
  });

  await t.test("holds off another change", async () => {
    assertRefused(await api.request("PUT", "/machine/network", other), 409);
  });

  await t.test("is confirmed only at the new address", async () => {
    for (const elsewhere of [admin, board.api.withToken(token)]) {
      assertRefused(await elsewhere.request("POST", confirmPath), 403, /address/);
    }
    assert.equal((await api.post(confirmPath)).pendingNetwork, null);
    await assertSettlesOn(fixed);
  });

  await t.test("comes back after a restart, in place of one that was not confirmed", async () => {
    await admin.put("/machine/network", other);
    await reach(other.address);
    await board.startsAgainAfter(() => board.kill());
    await assertSettlesOn(fixed);
  });

  await t.test("comes back at once when a change is undone", async () => {
    await admin.put("/machine/network", other);
    await reach(other.address);
    await admin.delete("/machine/network/pending");
    await assertSettlesOn(fixed);
  });

  await t.test("gives way to DHCP, which is confirmed at the leased address", async () => {
    await admin.put("/machine/network", { address: "" });
    const leased = await reach(lease);
    assertRefused(await admin.request("POST", confirmPath), 403, /address/);
    await leased.post(confirmPath);
    await assertSettlesOn(dhcp);
  });
});

test("an address that the machine refuses is dropped, and the reason logged", async (t) => {
  await own(t, board.failControl("network", "The interface is gone."));
  await admin.put("/machine/network", other);
  await waitFor("the reason", () => board.process.stderr.includes("The interface is gone."));
  await assertSettlesOn(dhcp);
});

const mistakes = [
  [{ address: "10.79.1.500/24" }, /address/],
  [{ address: "10.79.1.50/33" }, /address|prefix/],
  [{ address: "10.79.1.0/24" }, /address/],
  [{ address: "10.79.1.255/24" }, /address/],
  [{ address: "127.0.0.5/8", gateway: "" }, /address/],
  [{ address: "fd00::5/64" }, /address/],
  [{ gateway: "router" }, /gateway/],
  [{ gateway: "10.79.9.1" }, /gateway/],
  [{ dns: ["10.79.1.2 10.79.1.3"] }, /dns|name server/i],
  [{ dns: Array(4).fill("10.79.1.2") }, /dns|name server/i],
  [{ confirmSeconds: 0 }, /confirmSeconds/],
  [{ confirmSeconds: 3601 }, /confirmSeconds/],
];

for (const [mistake, cause] of mistakes) {
  test(`${JSON.stringify(mistake)} is refused`, async () => {
    const answer = await admin.request("PUT", "/machine/network", { ...fixed, ...mistake });
    assertRefused(answer, 400, cause);
    assert.equal((await admin.get("/machine")).pendingNetwork, null);
  });
}

test("a factory reset gives up a static address", async () => {
  await admin.put("/machine/network", fixed);
  await (await reach(fixed.address)).post(confirmPath);
  await board.startsAgainAfter(() => admin.post("/system/factory-reset", { confirm: "erase" }));
  assert.deepEqual([board.address, (await admin.get("/machine")).network], [lease, dhcp]);
});
