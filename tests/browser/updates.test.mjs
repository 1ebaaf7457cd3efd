import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { withChangedByte } from "../support/firmware.mjs";
import { listen } from "../support/http.mjs";
import { waitFor } from "../support/wait.mjs";
import { holdNextBoot, openBoard } from "./board-site.mjs";
import { startBrowser } from "./browser.mjs";

enterOwnNetwork();
const openTab = await startBrowser(test);

async function upload(tab, bytes) {
  await tab.pick("Update file", "update.pbfw", bytes);
  await tab.press("Install and reboot");
}

async function fetchFrom(tab, url) {
  await tab.choose("From an address");
  await tab.fill({ "Address of the update": url });
  await tab.press("Install and reboot");
}

/** Serves the update at /whole, and at /half until it stalls. Gives its origin. */
async function serveUpdate(t, { bytes }) {
  const server = createServer(({ url }, response) => {
    if (url === "/whole") {
      response.end(bytes);
    } else if (url === "/half") {
      response.setHeader("Content-Length", bytes.length);
      response.write(bytes.subarray(0, bytes.length / 2));
    } else {
      response.writeHead(404).end();
    }
  });
  const { port } = await own(t, listen(server));
  return `http://127.0.0.1:${port}`;
}

test("an upload is refused, cancelled, and at last followed to its new version", async (t) => {
  const { board, tab } = await openBoard(t, openTab, "Updates");
  const card = tab.within("Install an update");
  const { bytes } = await board.pack({ root: randomBytes(3 * 2 ** 20) });
  await upload(tab, withChangedByte(bytes, bytes.length - 100));
  await card.alerts(/damaged/);
  await tab.assertAccessible();

  const lift = await tab.throttle();
  await upload(tab, bytes);
  await card.get("progressbar", "Uploading…").waitFor();
  await tab.follow("Log");
  await tab.follow("Updates");
  await card.press("Cancel");
  await card.sees("The update was cancelled.");
  await lift();
  assert.equal((await board.bootState()).BOOT_ORDER, "A");

  const release = await holdNextBoot(t, board);
  await upload(tab, bytes);
  await tab.get("heading", "Patchbay is updating").waitFor();
  const reloaded = tab.page.waitForEvent("load");
  release();
  await reloaded;
  await tab.sees("The update to 2.0.0 succeeded.");
  assert.match(await tab.get("region", "Version").textContent(), /Slot B2\.0\.0Running/);
});

test("a fetch fails, is cancelled after a reload, and at last falls back", async (t) => {
  const { board, tab } = await openBoard(t, openTab, "Updates");
  const card = tab.within("Install an update");
  const origin = await serveUpdate(t, await board.pack());
  await fetchFrom(tab, `${origin}/missing`);
  await card.alerts(/404/);

  await fetchFrom(tab, `${origin}/half`);
  await card.get("progressbar", "Writing 2.0.0…").waitFor();
  await tab.assertAccessible();
  tab.page.once("dialog", (question) => question.accept());
  await tab.page.reload();
  await card.press("Cancel");
  await card.sees("The update was cancelled.");

  board.brokenSlots.add("B");
  await fetchFrom(tab, `${origin}/whole`);
  const version = tab.within("Version");
  await version.alerts(/The update to 2\.0\.0 failed.*went back to 1\.0\.0/);
  const { lastUpdate } = await board.admin.get("/firmware");
  await version.sees(lastUpdate.reason);
});

test("an update that was installed elsewhere waits for its reboot", async (t) => {
  const { board, tab } = await openBoard(t, openTab, "Updates");
  board.brokenSlots.add("B");
  await board.install(await board.pack(), { reboot: false });
  await tab.sees("Version 2.0.0 is installed");
  await tab.press("Reboot now");
  await tab.sees("The update to 2.0.0 failed");

  await board.install(await board.pack({ version: "3.0.0" }), { reboot: false });
  await tab.get("link", "Overview").click();
  await tab.confirm("Reboot");
  await tab.sees("The update to 3.0.0 failed");
});

test("a visitor during the trial sees a screen that goes on by itself", async (t) => {
  // Without the network that it had before, the new version stays on trial.
  const board = await own(t, startBoard({ lease: "10.79.0.2/24" }));
  await board.setUp();
  await writeFile(board.file("lease"), "");
  await board.install(await board.pack());
  await waitFor("the trial", async () => {
    const session = await board.api.get("/session").catch(() => undefined);
    return session?.updating && board.address === "";
  });

  // Another browser, since a running one aborts its requests when an address goes.
  const tab = await (await startBrowser(t))(t, board.url);
  await tab.open("settings");
  await tab.get("progressbar", "Trying the new version…").waitFor();
  await tab.assertAccessible();

  board.brokenSlots.add("B");
  await board.kill();
  await tab.signIn();
  await tab.get("heading", "Settings").waitFor();
});
