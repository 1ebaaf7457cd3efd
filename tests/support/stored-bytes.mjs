import assert from "node:assert/strict";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { output } from "./process.mjs";
import { waitFor } from "./wait.mjs";

async function readAll(dataDirectory) {
  const texts = [];
  for (const name of await readdir(dataDirectory, { recursive: true })) {
    const path = join(dataDirectory, name);
    if ((await stat(path)).isFile()) {
      texts.push(await readFile(path, "latin1"));
    }
  }
  return texts.join("\n");
}

/** Every file of a Patchbay's data directory, as one text. */
export function storedBytes({ dataDirectory }) {
  // The home of a server that was removed may go while it is being read.
  return waitFor("the data directory to hold still", () => {
    return readAll(dataDirectory).catch((error) => assert.equal(error.code, "ENOENT", error));
  });
}

export async function databaseMebibytes({ dataDirectory }) {
  const { size } = await stat(join(dataDirectory, "patchbay.db"));
  return size / 2 ** 20;
}

/** Waits until the database's file is about as small as one that holds no chat file. */
export function databaseShrunk(patchbay) {
  const isSmall = async () => (await databaseMebibytes(patchbay)) < 2;
  return waitFor("the database to shrink", isSmall);
}

/** Restarts Patchbay on a database that `sql` has changed, for a state that takes long to reach. */
export async function restartAfter(patchbay, sql) {
  const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  await patchbay.terminate();
  await output(["python3", "-c", script, join(patchbay.dataDirectory, "patchbay.db"), sql]);
  await patchbay.start();
}
