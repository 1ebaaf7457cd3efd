// Each server is given an address at which it can reach the chat's files.
import assert from "node:assert/strict";
import test from "node:test";
import { addAddress } from "../support/addresses.mjs";
import { callOf } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { textResult } from "../support/content.mjs";
import { chatWithFiles, runCall } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, holdCall } from "../support/grants.mjs";

const appliance = "10.78.0.1";
const remote = { host: "10.78.0.9" };
const child = { transport: "stdio" };

await own(test, addAddress(appliance, 24));
const gateway = await startGateway(test, { listen: "0.0.0.0:0" });
const { port } = new URL(gateway.patchbay.url);

async function hold(t, options, site = gateway) {
  const server = await addFileServer(t, site, options);
  const fake = await chatWithFiles(t, site.admin, { "a.txt": "A" });
  return holdCall(fake, server, { file: "a.txt" });
}

for (const options of [{ form: "meta", era: "modern" }, { form: "binding" }]) {
  test(`${options.form}: a remote server gets HTTPS on its own network, and the CA`, async (t) => {
    const { grant, finish } = await hold(t, { ...remote, ...options });
    assert.equal(grant.url, `https://${appliance}:${port}/files/v1/`);
    assert.doesNotMatch(grant.fields.ca_pem, /PRIVATE KEY/);
    assert.equal(await grant.read("a.txt"), "A");
    await grant.write("b.txt", "B");
    const { told } = await finish(textResult(`Saved ${grant.url}b.txt`));
    assert.match(told, /^Saved patchbay:\/\/files\/b\.txt/);
  });
}

for (const [who, options] of Object.entries({ "a child": child, "a server on loopback": {} })) {
  test(`${who} gets plain HTTP on loopback`, async (t) => {
    const { grant } = await hold(t, options);
    assert.equal(grant.url, `http://127.0.0.1:${port}/files/v1/`);
    assert.deepEqual([grant.fields.ca_pem, await grant.read("a.txt")], [undefined, "A"]);
  });
}

test("a child reaches the files of a Patchbay that listens on one other address", async (t) => {
  const { grant } = await hold(t, child, await startGateway(t, { listen: `${appliance}:0` }));
  assert.equal(await grant.read("a.txt"), "A");
});

test("the administrator's address goes to servers with a URL, and not to children", async (t) => {
  const host = "files.office.test:8443";
  await gateway.configure(t, { fileAddress: `https://${host}` });

  await t.test("a remote server", async (t) => {
    const { grant, finish } = await hold(t, remote);
    assert.deepEqual([grant.url, grant.fields.ca_pem], [`https://${host}/files/v1/`, undefined]);
    const proxied = await grant.at(gateway.patchbay).request("GET", "a.txt", { headers: { host } });
    assert.equal(proxied.text, "A");
    assert.equal((await finish(textResult(`${grant.url}a.txt`))).told, "patchbay://files/a.txt");
  });

  await t.test("with the CA, once the certificate has that name", async (t) => {
    await gateway.configure(t, { hostNames: ["files.office.test"] });
    assert.match((await hold(t, remote)).grant.fields.ca_pem, /BEGIN CERTIFICATE/);
  });

  await t.test("a child", async (t) => {
    assert.equal((await hold(t, child)).grant.url, `http://127.0.0.1:${port}/files/v1/`);
  });
});

test("on loopback alone, a remote server's call fails only if it names a file", async (t) => {
  const local = await startGateway(t);
  const server = await addFileServer(t, local, remote);
  const fake = await chatWithFiles(t, local.admin, { "a.txt": "A" });
  const { card } = await runCall(fake, callOf("echo", { message: "a.txt" }));
  assert.deepEqual([card.state, server.received("tools/call")], ["failed", []]);
  assert.match(card.text, /loopback|--listen/);
  assert.equal((await runCall(fake, callOf("echo", { message: "hi" }))).told, "Echo: hi");
});
