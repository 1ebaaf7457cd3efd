// Off loopback. The addresses are added to the network namespace that the tests run in.
import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { addAddress } from "../support/addresses.mjs";
import { Api, assertRefused } from "../support/api.mjs";
import { createAuthority } from "../support/certificates.mjs";
import { own } from "../support/cleanup.mjs";
import { eras } from "../support/clients.mjs";
import { textOf } from "../support/content.mjs";
import { startGateway } from "../support/gateway.mjs";
import { request } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { administrator } from "../support/patchbay.mjs";
import { packageFile, program, temporaryDirectory } from "../support/paths.mjs";
import { output, run } from "../support/process.mjs";

const address = "10.77.0.1";
const laterAddress = "10.77.0.2";

await own(test, addAddress(address));
const gateway = await startGateway(test, { listen: `${address}:0` });
const { admin, patchbay } = gateway;
await gateway.add(test, "peer", startMock());

// The first download is what a person checks against the fingerprint.
const { text: ca } = await request(`${patchbay.url}/ca.pem`, { rejectUnauthorized: false });
const folder = await own(test, temporaryDirectory());
const caFile = join(folder.path, "ca.pem");
await writeFile(caFile, ca);

function callWithClient(era, env) {
  const call = [era, patchbay.mcpUrl(), gateway.token, "mcp__peer__echo", '{"message":"secure"}'];
  return run([process.execPath, program("call-tool.mjs"), ...call], { env });
}

async function assertVerifies(url, options) {
  assert.equal((await request(`${url}/healthz`, options)).status, 200);
}

test("the CA on offer has the fingerprint that the API shows", async () => {
  assert.match(patchbay.url, /^https:\/\/10\.77\.0\.1:\d+$/);
  const { certificate } = await admin.get("/system");
  assert.equal(certificate.source, "local");
  assert.equal(certificate.caFingerprint, new X509Certificate(ca).fingerprint256);
  assert.ok(certificate.names.includes(address));
  assert.ok(certificate.expiresAt > Date.now());
  assert.doesNotMatch(ca, /PRIVATE KEY/);
});

test("the CA is constrained to the appliance's kind of names", async () => {
  const text = await output([
    "openssl",
    "x509",
    "-in",
    caFile,
    "-noout",
    "-ext",
    "nameConstraints",
  ]);
  assert.match(text, /critical\s+Permitted:/);
  assert.match(text, /DNS:\.?local\b/);
});

for (const era of eras) {
  test(`a ${era} client that trusts the CA calls a tool, with verification on`, async () => {
    const { code, stdout, stderr } = await callWithClient(era, { NODE_EXTRA_CA_CERTS: caFile });
    assert.equal(code, 0, stderr);
    assert.equal(textOf(JSON.parse(stdout)), "Echo: secure");
  });
}

test("a client that does not trust the CA refuses to connect", async () => {
  const { code, stderr } = await callWithClient("legacy", {});
  assert.notEqual(code, 0);
  assert.match(stderr, /certificate/);
});

test("mcp-remote works as the Connect page configures it", async (t) => {
  const remote = packageFile("mcp-remote", "dist/proxy.js");
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [remote, patchbay.mcpUrl(), "--header", `Authorization:\${PATCHBAY_AUTH}`],
    env: {
      PATCHBAY_AUTH: `Bearer ${gateway.token}`,
      NODE_EXTRA_CA_CERTS: caFile,
      HOME: folder.path,
    },
    stderr: "ignore",
  });
  const desktop = new Client({ name: "desktop", version: "1.0.0" });
  await own(t, { stop: () => desktop.close() });
  await desktop.connect(transport);
  assert.equal((await desktop.listTools()).tools.length, 2);
  const result = await desktop.callTool({ name: "mcp__peer__echo", arguments: { message: "far" } });
  assert.equal(textOf(result), "Echo: far");
});

test("plain HTTP is redirected, and serves nothing", async () => {
  const url = `${patchbay.url}/api/v1/session?a=1`;
  const { status, headers } = await request(url.replace("https:", "http:"));
  assert.deepEqual([status, headers.location], [308, url]);
});

test("the session cookie is for HTTPS alone", async () => {
  const api = new Api(patchbay.url, { ca, headers: { origin: patchbay.url } });
  const setup = { code: await patchbay.setupCode(), ...administrator };
  const { headers } = await api.request("POST", "/setup", setup);
  assert.match(headers["set-cookie"][0], /; Secure/i);
});

test("an uploaded certificate is served at once, until it is removed", async (t) => {
  const company = await own(t, createAuthority());
  const other = await company.issue(`IP:${address}`);
  const { cert, key } = await company.issue(`IP:${address}`);
  const mismatched = { certificatePem: cert, keyPem: other.key };
  assertRefused(await admin.request("PUT", "/certificate", mismatched), 400, /key/i);

  await admin.put("/certificate", { certificatePem: cert, keyPem: key });
  await assertVerifies(patchbay.url, { ca: company.pem });
  assert.equal((await admin.get("/system")).certificate.source, "uploaded");
  await admin.delete("/certificate");
  await assertVerifies(patchbay.url, { ca });
});

test("a new address gets a new certificate from the same CA", async (t) => {
  await own(t, addAddress(laterAddress));
  await patchbay.restart({ listen: "0.0.0.0:0" });
  const { port } = new URL(patchbay.url);
  assert.equal(patchbay.url, `http://127.0.0.1:${port}`);
  await assertVerifies(patchbay.url);
  await patchbay.process.waitForOutput(/listening on https:\/\/10\.77\.0\.2:/);
  await assertVerifies(`https://${laterAddress}:${port}`, { ca });
});

test("a DNS name that the administrator gives is in the certificate", async (t) => {
  const named = await startGateway(t, { listen: `${address}:0` });
  const { url } = named.patchbay;
  await named.admin.patch("/settings", { hostNames: ["tools.office.test"] });
  const { text } = await request(`${url}/ca.pem`, { rejectUnauthorized: false });
  const headers = { host: `tools.office.test:${new URL(url).port}` };
  await assertVerifies(url, { ca: text, servername: "tools.office.test", headers });
});
