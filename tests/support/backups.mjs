import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { open } from "./http.mjs";
import { runPatchbay } from "./patchbay.mjs";

export const passphrase = "пять red 100% +herrings";

const headerBytes = 28;

/** The response to a new backup's link, with its body unread. */
export async function openBackup(api) {
  const { url } = await api.post("/backups", { passphrase });
  const response = await open(api.url + url, api.options);
  assert.equal(response.statusCode, 200);
  return response;
}

export async function takeBackup(api) {
  return buffer(await openBackup(api));
}

/** The whole response to a restore, whatever its status. `options` may hold any of `request`. */
export function tryRestore(api, body, options = {}) {
  const { path = "/restore", phrase = passphrase, setupCode, ...rest } = options;
  const headers = { "x-passphrase": encodeURIComponent(phrase), "x-setup-code": setupCode };
  return api.send(path, body, { ...rest, headers });
}

/** Restores a backup that must be accepted, waits until Patchbay is back, and gives the answer. */
export function restore(patchbay, body, { api = patchbay.admin, ...options } = {}) {
  return patchbay.startsAgainAfter(async () => {
    const { status, text, json } = await tryRestore(api, body, options);
    assert.equal(status, 200, text);
    return json;
  });
}

/** Runs "backup" or "restore" with the passphrase in its environment. */
export function runWithPassphrase({ dataDirectory }, command, file, phrase = passphrase) {
  const env = { PATCHBAY_PASSPHRASE: phrase };
  return runPatchbay(["--data", dataDirectory, command, file], { env });
}

/** A backup's header, and then each record with its length. */
export function piecesOf(bytes) {
  const pieces = [bytes.subarray(0, headerBytes)];
  for (let start = headerBytes; start < bytes.length; start += pieces.at(-1).length) {
    pieces.push(bytes.subarray(start, start + 4 + bytes.readUInt32LE(start)));
  }
  return pieces;
}

/** Tests tell one appliance's data from another's by these. */
export async function tokenNames({ admin }) {
  const { tokens } = await admin.get("/tokens");
  return tokens.map(({ name }) => name).sort();
}
