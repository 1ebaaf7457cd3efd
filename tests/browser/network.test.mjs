// Chromium aborts its requests when the machine's addresses change, as a fake board's do. So each
// visit starts a browser of its own, once the address that it goes to is there.
import assert from "node:assert/strict";
import { test } from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { waitFor } from "../support/wait.mjs";
import { startBrowser } from "./browser.mjs";

enterOwnNetwork();

const lease = "10.79.0.2/24";

async function startLeasedBoard(t) {
  const board = await own(t, startBoard({ lease }));
  await board.setUp();
  return board;
}

async function visit(t, board, address) {
  await waitFor(`the board to be at ${address}`, () => board.address === address);
  const openTab = await startBrowser(t);
  const url = `https://${address.split("/")[0]}:${board.port}`;
  const tab = await openTab(t, url, { ignoreHTTPSErrors: true });
  await tab.enter();
  return tab;
}

test("a static address is typed at the old one, and confirmed at the new one", async (t) => {
  const board = await startLeasedBoard(t);
  const old = await visit(t, board, lease);
  await old.open("system", "network");
  await old.choose("Static");
  await old.fill({
    "IP address": "10.79.4.256",
    "Netmask or prefix": "255.0.255.0",
    Gateway: "router",
    "DNS servers": "10.79.4.1, dns",
  });
  await old.press("Apply");
  for (const problem of [/^Give an.*1\.50/, /^Give a netmask/, /^Give an.*1\.1\./, /^Give addr/]) {
    await old.sees(problem);
  }
  await old.assertAccessible();
  await old.fill({
    "IP address": " 10.79.004.050 / 22",
    "Netmask or prefix": "/24",
    Gateway: "10.79.4.1",
    "DNS servers": "",
  });
  await old.press("Apply");
  await old.sees("The address ends in /22, which is 255.255.252.0.");

  await old.fill({ "IP address": "10.79.004.050", "Netmask or prefix": "255.255.252.0" });
  await old.press("Apply");
  const link = old.get("link", `https://10.79.4.50:${board.port}`);
  assert.match(await link.getAttribute("href"), /#\/system\/network$/);
  assert.equal(await old.get("button", "Confirm").count(), 0);

  const tab = await visit(t, board, "10.79.4.50/22");
  assert.deepEqual(board.calls("network").at(-1).slice(3), ["10.79.4.1", "10.79.4.1"]);
  await old.sees(/^4:\d\d$/);
  assert.equal(await old.page.getByRole("alert").count(), 0);
  await tab.sees("Keep this address?");
  await tab.assertAccessible();
  await tab.press("Confirm");
  await tab.sees("The new address is saved.");
  const { network, pendingNetwork } = await board.admin.get("/machine");
  assert.deepEqual([network.address, pendingNetwork], ["10.79.4.50/22", null]);

  await tab.open("system", "network");
  assert.equal(await tab.field("Netmask or prefix").inputValue(), "255.255.252.0");
});

test("undoing at the new address tells where the board went", async (t) => {
  const board = await startLeasedBoard(t);
  await board.admin.put("/machine/network", { address: "10.79.1.9/24" });
  const tab = await visit(t, board, "10.79.1.9/24");
  await tab.press("Undo");
  await tab.get("link", `https://patchbay.local:${board.port}`).waitFor();
  await waitFor("the lease to be back", () => board.address === lease);
});

test("the old address says so when a change was not confirmed", async (t) => {
  const board = await startLeasedBoard(t);
  const tab = await visit(t, board, lease);
  await tab.open("system", "network");
  await tab.choose("Static");
  await tab.fill({ "IP address": "10.79.1.9" });
  await tab.press("Apply");
  await tab.sees("Confirm the change at the new address");
  await waitFor("the usual prefix", () => board.address === "10.79.1.9/24");

  await board.admin.delete("/machine/network/pending");
  await tab.sees("The change was not confirmed, and is undone.");
  assert.ok(await tab.page.getByRole("radio", { name: "Automatic" }).isChecked());
});
