// Keys and updates, made with the real commands.
import { randomBytes } from "node:crypto";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { assertSucceeded, runPatchbay } from "./patchbay.mjs";

export const boardName = "fake-board";
export const chunkBytes = 256 * 1024;

export function firmwareCommand(...args) {
  return runPatchbay(["firmware", ...args]);
}

/** Makes a signing key in `folder`, and gives `{privateFile, publicFile}`. */
export async function createKey(folder, name) {
  const privateFile = join(folder, `${name}.key`);
  assertSucceeded(await firmwareCommand("keygen", privateFile));
  return { privateFile, publicFile: join(folder, `${name}.pub`) };
}

/** Packs an update under `parent`, and gives what it holds, its `file` and the file's `bytes`. */
export async function packUpdate(parent, options) {
  const update = {
    board: boardName,
    version: "2.0.0",
    securityCounter: 1,
    kernel: randomBytes(chunkBytes + 1000),
    root: Buffer.concat([randomBytes(chunkBytes * 3), Buffer.alloc(chunkBytes + 1, "root")]),
    ...options,
  };
  const folder = await mkdtemp(join(parent, "update-"));
  const file = join(folder, "update.pbfw");
  const args = ["--board", update.board, "--version", update.version];
  args.push("--security-counter", String(update.securityCounter));
  args.push(...update.keys.flatMap(({ privateFile }) => ["--key", privateFile]));
  for (const part of ["kernel", "root"]) {
    await writeFile(join(folder, part), update[part]);
    args.push(`--${part}`, join(folder, part));
  }
  assertSucceeded(await firmwareCommand("pack", file, ...args));
  return { ...update, file, bytes: await readFile(file) };
}

/** Where each region of an update's bytes starts. */
export function regionsOf(bytes) {
  const keyCount = bytes.readUInt32LE(12);
  const manifest = 16 + keyCount * 32;
  const signatures = manifest + bytes.readUInt32LE(8);
  return { keys: 16, manifest, signatures, chunks: signatures + keyCount * 64 };
}

/** A copy of `bytes` with one bit changed in the byte at `offset`. */
export function withChangedByte(bytes, offset) {
  const changed = Buffer.from(bytes);
  changed[offset] ^= 1;
  return changed;
}
