import assert from "node:assert/strict";
import { test } from "node:test";
import { administrator } from "../support/patchbay.mjs";
import { startSite } from "./browser.mjs";

const { gateway, signedIn } = await startSite(test);

test("a host shows its own figures, and nothing that needs a board", async (t) => {
  const tab = await signedIn(t);
  await tab.open("system", "updates");
  const { version } = await gateway.admin.get("/system");
  const figures = await tab.get("region", "Patchbay").textContent();
  assert.ok(figures.includes(`Version${version}`), figures);
  assert.match(figures, /Memory in use[\d,.]+ MiB/);
  assert.match(await tab.get("region", "Machine").textContent(), /Disk[\d,.]+ \w+ free of/);

  const tabs = await tab.get("navigation", "System").getByRole("link").allTextContents();
  assert.deepEqual(tabs, ["Overview", "Backup", "Log"]);
  assert.equal(await tab.get("button", "Reboot").count(), 0);
  assert.equal(await tab.get("region", "Time").count(), 0);
  assert.equal(await tab.page.getByRole("alert").count(), 0);
  await tab.assertAccessible();
});

test("the System page is fetched only when it is opened", async (t) => {
  const tab = await signedIn(t);
  const isFetched = () =>
    performance.getEntriesByType("resource").some(({ name }) => name.includes("deferred"));
  assert.equal(await tab.page.evaluate(isFetched), false);
  await tab.follow("System");
  await tab.sees("Memory in use");
  assert.equal(await tab.page.evaluate(isFetched), true);
});

test("a factory reset needs its word, and leads to the first setup", async (t) => {
  const tab = await signedIn(t);
  await tab.follow("System");
  await tab.press("Factory reset");
  await tab.page.keyboard.type("yes\n");
  await tab.sees("That is not “erase”.");
  await tab.assertAccessible();
  assert.equal((await gateway.admin.get("/session")).setupRequired, false);

  await tab.fill({ "Type “erase” to confirm": "Erase " });
  await tab.press("Erase everything");
  await tab.get("heading", "Welcome to Patchbay").waitFor();
  await tab.fill({
    "Setup code": await gateway.patchbay.setupCode(),
    "User name": administrator.name,
    Password: administrator.password,
    "Repeat the password": administrator.password,
  });
  await tab.press("Create administrator");
  await tab.sees("No servers yet");
  assert.deepEqual(await gateway.admin.get("/tokens"), { tokens: [] });
});
