// Listening on every address makes Patchbay offer HTTPS, on loopback too. Adding an address instead
// would make each running Chromium abort its requests, as after any change of network.
import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { networkInterfaces } from "node:os";
import { test } from "node:test";
import { createAuthority } from "../support/certificates.mjs";
import { addProvider } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { mebibyte } from "../support/files.mjs";
import { request } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { startSite } from "./browser.mjs";
import { toolsThroughSnippet } from "./claude-desktop.mjs";
import { fileOnDisk } from "./disk-files.mjs";

const advice = "These tests need a network namespace of their own: use toolchains/test.sh";
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], advice);

// Like a first visitor, the browser has clicked through the warning. The clients verify.
const site = await startSite(test, { listen: "0.0.0.0:0" }, { ignoreHTTPSErrors: true });
const url = site.gateway.patchbay.url.replace("http:", "https:");

test("the CA from the page has its fingerprint, and makes the snippet work", async (t) => {
  await site.gateway.add(t, "wiki", startMock());
  const tab = await site.signedIn(t, url);
  await tab.follow("Connect");
  const caFile = await tab.download(tab.get("link", "Download the CA"));
  const { fingerprint256 } = new X509Certificate(await readFile(caFile));
  assert.equal(await tab.block("SHA-256 fingerprint"), fingerprint256);

  await tab.fill({ "Token name": "desktop", "CA file on that computer": caFile });
  await tab.press("Create token");
  await tab.sees("The token “desktop” is filled in.");
  await tab.assertAccessible();
  assert.deepEqual(await toolsThroughSnippet(t, tab), ["mcp__wiki__echo", "mcp__wiki__hold"]);
});

test("the refusal of a large file is not lost inside TLS", async (t) => {
  await site.gateway.configure(t, { fileQuotaMib: 1 });
  await addProvider(t, site.gateway.admin, "fake");
  const tab = await site.signedIn(t, url);
  await tab.attach([await fileOnDisk(t, "huge.bin", 2000 * mebibyte)]);
  assert.match(await tab.page.getByRole("alert").textContent(), /quota/i);
});

test("a certificate can be uploaded, and given up again", async (t) => {
  const company = await own(t, createAuthority());
  const { cert, key } = await company.issue("IP:127.0.0.1");
  // Over plain loopback, since a browser asks anew about each certificate that it does not trust.
  const tab = await site.signedIn(t);
  async function upload(files) {
    for (const [label, text] of Object.entries(files)) {
      const file = { name: "file.pem", mimeType: "text/plain", buffer: Buffer.from(text) };
      await tab.field(label).setInputFiles(file);
    }
    await tab.press("Upload");
  }
  await tab.follow("Settings");
  await tab.page.getByText("Upload your own certificate").click();

  await upload({ "Certificate file": cert, "Private key file": "not a key" });
  assert.match(await tab.page.getByRole("alert").textContent(), /key/);
  await tab.assertAccessible();

  await upload({ "Private key file": key });
  await tab.sees(/^Uploaded$/);
  assert.equal((await request(`${url}/healthz`, { ca: company.pem })).status, 200);

  await tab.confirm("Use the local CA");
  await tab.sees("Patchbay's local CA");
});
