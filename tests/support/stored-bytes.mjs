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

export async function databaseMebibytes(patchbay) {
  const { size } = await stat(databaseFile(patchbay));
  return size / 2 ** 20;
}

/** Waits until the database's file is about as small as one that holds no chat file. */
export function databaseShrunk(patchbay) {
  const isSmall = async () => (await databaseMebibytes(patchbay)) < 2;
  return waitFor("the database to shrink", isSmall);
}

export function databaseFile({ dataDirectory }) {
  return join(dataDirectory, "patchbay.db");
}

export function runSql(file, sql) {
  const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  return output(["python3", "-c", script, file, sql]);
}

/** A database's format, tables and rows, as one text. */
export function dumpDatabase(file) {
  const script = [
    "import sqlite3, sys",
    "database = sqlite3.connect(sys.argv[1])",
    "print(*database.execute('PRAGMA user_version'), *database.iterdump())",
  ];
  return output(["python3", "-c", script.join("\n"), file]);
}

/** Restarts Patchbay on a database that `sql` has changed, for a state that takes long to reach. */
export async function restartAfter(patchbay, sql) {
  await patchbay.terminate();
  await runSql(databaseFile(patchbay), sql);
  await patchbay.start();
}
