import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { own } from "../support/cleanup.mjs";
import { temporaryDirectory } from "../support/paths.mjs";

/** A file of this many zeros, which takes no space and goes when `t` ends. Gives its path. */
export async function fileOnDisk(t, name, size) {
  const directory = await own(t, temporaryDirectory());
  const path = join(directory.path, name);
  await writeFile(path, "");
  await truncate(path, size);
  return path;
}
