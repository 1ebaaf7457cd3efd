import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { output } from "../../support/process.mjs";
import { newFolder } from "./images.mjs";

export const gibibyte = 2 ** 30;

const sectorBytes = 512;
const partitionNumbers = { boot: 1, data: 3, state: 5, kernelA: 6, kernelB: 7, rootA: 8, rootB: 9 };
const secondStateOffset = 4 * 2 ** 20;

/** A memory card, as its owner's computer sees it. */
class Card {
  constructor(board, folder) {
    Object.assign(this, { board, folder, path: join(folder, "card.img") });
  }

  /** The `start` and `size` in bytes of a partition named in `partitionNumbers`. */
  async partition(name) {
    const { partitiontable } = JSON.parse(await output(["sfdisk", "--json", this.path]));
    const node = `${this.path}${partitionNumbers[name]}`;
    const { start, size } = partitiontable.partitions.find((entry) => entry.node === node);
    return { start: start * sectorBytes, size: size * sectorBytes };
  }

  /** The SHA-256 of a partition, or of its first bytes. */
  async digest(name, bytes) {
    const { start, size } = await this.partition(name);
    const hash = createHash("sha256");
    await pipeline(createReadStream(this.path, { start, end: start + (bytes ?? size) - 1 }), hash);
    return hash.digest("hex");
  }

  async overwrite(name, offset, bytes) {
    const { start } = await this.partition(name);
    const file = await open(this.path, "r+");
    await file.write(bytes, 0, bytes.length, start + offset);
    await file.close();
  }

  /** Runs one of mtools on a FAT partition. */
  async mtools(name, tool, ...args) {
    const { start } = await this.partition(name);
    return output([tool, "-i", `${this.path}@@${start}`, ...args]);
  }

  async putBootFile(name, text) {
    const source = join(this.folder, "boot-file");
    await writeFile(source, text);
    await this.mtools("boot", "mcopy", "-o", source, `::${name}`);
  }

  /** Unpacks slot A's root, and gives the folder. */
  async unpackRoot() {
    const { start } = await this.partition("rootA");
    const folder = join(this.folder, "root");
    await output(["unsquashfs", "-offset", String(start), "-dest", folder, this.path]);
    return folder;
  }

  /** The boot state as libubootenv reads it, which makes that the judge of the format. */
  async state() {
    const text = await this.#libubootenv("fw_printenv");
    const lines = text.trimEnd().split("\n");
    return Object.fromEntries(lines.map((line) => /^(\w+)=(.*)/.exec(line).slice(1)));
  }

  /** Changes variables in one write, over the older copy. */
  async changeState(changes) {
    const script = join(this.folder, "changes");
    const lines = Object.entries(changes).map(([name, value]) => `${name}=${value}\n`);
    await writeFile(script, lines.join(""));
    await this.#libubootenv("fw_setenv", "--script", script);
  }

  /** Overwrites part of copy 0 or 1 of the boot state. */
  overwriteState(copy, offset, bytes) {
    return this.overwrite("state", copy * secondStateOffset + offset, Buffer.from(bytes));
  }

  async #libubootenv(tool, ...args) {
    const { start } = await this.partition("state");
    const config = join(this.folder, "fw_env.config");
    const lines = [start, start + secondStateOffset].map(
      (offset) => `${this.path} 0x${offset.toString(16)} 0x1000\n`,
    );
    await writeFile(config, lines.join(""));
    return output([tool, "--config", config, ...args]);
  }
}

/** A 4 GiB card with this image, which lasts until `owner` ends. */
export async function writeCard(owner, { board, disk }) {
  const card = new Card(board, await newFolder(owner));
  await output(["cp", "--sparse=always", disk, card.path]);
  await truncate(card.path, 4 * gibibyte);
  return card;
}
