// patchbay.txt, which a person without a screen saves on the card.
import assert from "node:assert/strict";
import { rm, writeFile } from "node:fs/promises";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { Api, assertRefused } from "../support/api.mjs";
import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";
import { administrator } from "../support/patchbay.mjs";
import { waitFor } from "../support/wait.mjs";

enterOwnNetwork();

const code = "Office2024";
const board = await own(test, startBoard({ lease: "10.79.0.2/24" }));
const { admin } = board;

async function bootWith(content) {
  await writeFile(board.file("patchbay.txt"), content);
  await board.restart();
}

const plain = (address) => `address=${address}/24\ngateway=10.79.1.1\n`;
const forWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

const forms = {
  "with a BOM and CRLF": (address) => forWindows(plain(address)),
  "in UTF-16": (address) => Buffer.from(forWindows(plain(address)), "utf16le"),
  "in big-endian UTF-16": (address) => Buffer.from(forWindows(plain(address)), "utf16le").swap16(),
  "with capitals, colons, quotes and comments": (address) => {
    return `# Büro\n\n  Address : "${address}"  # ours\nNETMASK:\t255.255.255.0\nGateway = '10.79.1.1'`;
  },
};

for (const [index, [form, write]] of Object.entries(forms).entries()) {
  test(`a file ${form} sets the address`, async () => {
    await bootWith(write(`10.79.1.${index + 10}`));
    const address = `10.79.1.${index + 10}/24`;
    const { network, bootFileProblem } = await admin.get("/machine");
    assert.equal(bootFileProblem, null);
    assert.deepEqual(network, { address, gateway: "10.79.1.1", dns: ["10.79.1.1"] });
    assert.equal(board.address, address);
  });
}

test("the address counts once, so the page can change it", async () => {
  await bootWith("address = 10.79.1.20\nnetmask = 255.255.255.128\ndns = 10.79.1.2, 10.79.1.3");
  const dns = ["10.79.1.2", "10.79.1.3"];
  const { network } = await admin.get("/machine");
  assert.deepEqual(network, { address: "10.79.1.20/25", gateway: "", dns });

  const token = await board.createToken("page", "api");
  const moved = new Api(`https://10.79.2.20:${board.port}`, { rejectUnauthorized: false });
  await admin.put("/machine/network", { address: "10.79.2.20/24" });
  await waitFor("the new address", () => board.calls("network").at(-1)[2] === "10.79.2.20/24");
  await moved.withToken(token).post("/machine/network/confirm");
  await board.restart();
  assert.equal(board.address, "10.79.2.20/24");

  await bootWith("address = DHCP");
  assert.equal(board.address, "10.79.0.2/24");
});

const faults = {
  "an unknown setting": ["adress = 10.79.1.30", /line 2.*address, netmask/i],
  "a short setup code": ["setup_code = 1234", /line 2.*8/i],
  "a gateway that is no address": ["gateway = router", /line 2.*router/i],
};

for (const [fault, [line, problem]] of Object.entries(faults)) {
  test(`a file with ${fault} is ignored whole, and the line is named`, async () => {
    const before = board.address;
    await bootWith(`address = 10.79.1.31\n${line}\n`);
    const { bootFileProblem } = await board.api.get("/session");
    assert.match(bootFileProblem, problem);
    assert.equal((await admin.get("/machine")).bootFileProblem, bootFileProblem);
    assert.ok(board.process.stderr.includes(bootFileProblem));
    assert.equal(board.address, before);
  });
}

test("the file's setup code", async (t) => {
  const choose = (changes) => {
    const input = { code, password: "a whole new password", ...changes };
    return board.api.request("POST", "/password-reset", input);
  };
  const asksForReset = `setup_code = ${code}\nreset-password = Yes`;
  const isResetOpen = async () => (await board.api.get("/session")).passwordReset;
  await bootWith(`Setup Code: ${code}`);
  await board.restart();
  const setup = await board.api.request("POST", "/setup", { code, ...administrator });
  const browser = board.api.withSession(setup);

  await t.test("does not reset the password by itself", async () => {
    assert.equal(await isResetOpen(), false);
    assertRefused(await choose(), 409);
  });

  await t.test("resets the password when the file asks for it, and ends the sessions", async () => {
    await bootWith(asksForReset);
    assert.equal(await isResetOpen(), true);
    assertRefused(await choose({ code: "Office2025" }), 403, /code/);
    assertRefused(await choose({ password: "short" }), 400, /10/);

    const session = await board.api.withSession(await choose()).get("/session");
    assert.deepEqual([session.user.name, session.passwordReset], [administrator.name, false]);
    assertRefused(await browser.request("GET", "/tokens"), 401);
    assertRefused(await board.api.request("POST", "/session", administrator), 401);
    await board.api.post("/session", { ...administrator, password: "a whole new password" });
  });

  await t.test("does so once, though the file stays on the card", async () => {
    assertRefused(await choose(), 409);
    await board.restart();
    assert.equal(await isResetOpen(), false);
    assertRefused(await choose(), 409);
  });

  await t.test("nor again after a boot that could not read the file", async () => {
    await rm(board.file("patchbay.txt"));
    await board.restart();
    await bootWith(asksForReset);
    assert.equal(await isResetOpen(), false);
  });

  await t.test("nor again once a factory reset has been followed by setup", async () => {
    await board.startsAgainAfter(() => admin.post("/system/factory-reset", { confirm: "erase" }));
    await board.api.post("/setup", { code, ...administrator });
    assert.equal(await isResetOpen(), false);
    assertRefused(await choose(), 409);
  });

  await t.test("is not shown to a stranger in a later fault of the file", async () => {
    await bootWith(`setup code ${code}`);
    assert.equal((await board.api.get("/session")).bootFileProblem, null);
    assert.match((await admin.get("/machine")).bootFileProblem, /line 1/i);
  });
});
