// The maker's commands, which need no board.
import assert from "node:assert/strict";
import { createHash, createPublicKey, generateKeyPairSync, verify } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { own } from "../support/cleanup.mjs";
import {
  boardName,
  createKey,
  firmwareCommand,
  packUpdate,
  regionsOf,
  withChangedByte,
} from "../support/firmware.mjs";
import { assertOneLineFailure, assertSucceeded } from "../support/patchbay.mjs";
import { temporaryDirectory } from "../support/paths.mjs";

const { path: folder } = await own(test, temporaryDirectory());
const oldKey = await createKey(folder, "old");
const newKey = await createKey(folder, "new");
const update = await packUpdate(folder, {
  keys: [oldKey],
  version: "2.1+g1~a",
  securityCounter: 7,
});
const rotating = await packUpdate(folder, { keys: [oldKey, newKey] });

async function verifyBytes(bytes, keys, ...options) {
  const file = join(folder, "checked.pbfw");
  await writeFile(file, bytes);
  const trusted = keys.flatMap(({ publicFile }) => ["--key", publicFile]);
  return firmwareCommand("verify", file, ...trusted, ...options);
}

async function saveKey(name, { privateKey, publicKey }) {
  const privateFile = join(folder, `${name}.key`);
  const publicFile = join(folder, `${name}.pub`);
  await writeFile(privateFile, privateKey.export({ type: "pkcs8", format: "pem" }));
  await writeFile(publicFile, publicKey.export({ type: "spki", format: "pem" }));
  return { privateFile, publicFile };
}

test("keygen makes an ordinary Ed25519 pair, whose private half is closed to others", async () => {
  const derived = createPublicKey(await readFile(oldKey.privateFile));
  assert.equal(derived.asymmetricKeyType, "ed25519");
  const publicPem = await readFile(oldKey.publicFile, "utf8");
  assert.equal(publicPem, derived.export({ type: "spki", format: "pem" }));
  assert.equal((await stat(oldKey.privateFile)).mode & 0o777, 0o600);
});

test("keygen overwrites neither half of a pair", async () => {
  const readPair = () => Promise.all(Object.values(oldKey).map((file) => readFile(file)));
  const before = await readPair();
  for (const file of [oldKey.privateFile, join(folder, "old.pem")]) {
    assertOneLineFailure(await firmwareCommand("keygen", file), /exists/);
  }
  assert.deepEqual(await readPair(), before);
});

test("verify says what an update is", async () => {
  const shown = JSON.parse(assertSucceeded(await verifyBytes(update.bytes, [oldKey], "--json")));
  assert.deepEqual(shown, { board: boardName, version: "2.1+g1~a", securityCounter: 7 });
  assert.match(assertSucceeded(await verifyBytes(update.bytes, [oldKey])), /2\.1\+g1~a/);
});

test("another implementation finds each signature good, over the parts' hashes", async () => {
  const { bytes, kernel, root } = rotating;
  const regions = regionsOf(bytes);
  const signed = bytes.subarray(0, regions.signatures);
  assert.deepEqual([bytes.toString("latin1", 0, 4), bytes.readUInt32LE(4)], ["PBFW", 1]);
  for (const [index, { publicFile }] of [oldKey, newKey].entries()) {
    const key = createPublicKey(await readFile(publicFile));
    const raw = bytes.subarray(regions.keys + index * 32).subarray(0, 32);
    assert.equal(raw.toString("base64url"), key.export({ format: "jwk" }).x);
    const signature = bytes.subarray(regions.signatures + index * 64).subarray(0, 64);
    assert.ok(verify(null, signed, key, signature));
  }
  for (const part of [kernel, root]) {
    assert.ok(signed.includes(createHash("sha256").update(part).digest()));
  }
});

test("the parts are compressed", () => {
  assert.ok(update.bytes.length < update.kernel.length + update.root.length * 0.8);
});

test("one trusted signer is enough, so that keys can rotate", async () => {
  assertSucceeded(await verifyBytes(rotating.bytes, [oldKey]));
  assertSucceeded(await verifyBytes(rotating.bytes, [newKey]));
  assertSucceeded(await verifyBytes(update.bytes, [newKey, oldKey]));
  assertOneLineFailure(await verifyBytes(update.bytes, [newKey]), /trust/);
});

test("a bad signature is refused, even beside a good one from a trusted key", async () => {
  const changed = withChangedByte(rotating.bytes, regionsOf(rotating.bytes).signatures + 64);
  assertOneLineFailure(await verifyBytes(changed, [oldKey]), /signature/);
});

test("verify reads to the last byte", async () => {
  const { bytes } = update;
  const longer = Buffer.concat([bytes, Buffer.alloc(1)]);
  for (const wrong of [withChangedByte(bytes, bytes.length - 1), bytes.subarray(0, -1), longer]) {
    assertOneLineFailure(await verifyBytes(wrong, [oldKey]), /damaged|cut/);
  }
});

test("a key that another program made signs too", async () => {
  const key = await saveKey("foreign", generateKeyPairSync("ed25519"));
  const { bytes } = await packUpdate(folder, { keys: [key] });
  assertSucceeded(await verifyBytes(bytes, [key]));
});

const curveKey = await saveKey("curve", generateKeyPairSync("ec", { namedCurve: "P-256" }));

const packMistakes = {
  "a version with a space": [{ "--version": "2 beta" }, /version/],
  "a board with a slash": [{ "--board": "pi/4" }, /board/],
  "a counter that is no number": [{ "--security-counter": "-1" }, /security.counter/],
  "a missing part": [{ "--root": join(folder, "absent") }, /absent/],
  "a public key": [{ "--key": oldKey.publicFile }, /private/],
  "a key of another kind": [{ "--key": curveKey.privateFile }, /Ed25519/],
};

for (const [mistake, [changes, cause]] of Object.entries(packMistakes)) {
  test(`pack refuses ${mistake}, and leaves no file`, async () => {
    const options = {
      "--board": boardName,
      "--version": "2",
      "--security-counter": "1",
      "--kernel": update.file,
      "--root": update.file,
      "--key": oldKey.privateFile,
      ...changes,
    };
    const file = join(folder, "refused.pbfw");
    const outcome = await firmwareCommand("pack", file, ...Object.entries(options).flat());
    assertOneLineFailure(outcome, cause);
    assert.ok(!existsSync(file));
  });
}
