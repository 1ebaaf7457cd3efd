import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { temporaryDirectory } from "../../support/paths.mjs";
import { onProductCore } from "../host.mjs";

/** The `sqlite3` shell, on a database that is as durable as Patchbay's. */
export class SqliteShell {
  #directory;
  #lines;
  #ended;

  async configure() {
    this.#directory = await temporaryDirectory();
  }

  async start() {
    const [command, ...args] = [...onProductCore, "sqlite3", "-batch", "-bail", "files.db"];
    const options = { cwd: this.#directory.path, stdio: ["pipe", "pipe", "inherit"] };
    this.process = spawn(command, args, options);
    this.#ended = once(this.process, "close");
    this.#lines = createInterface({ input: this.process.stdout })[Symbol.asyncIterator]();
    await this.#expect("PRAGMA journal_mode = WAL;", "wal");
    await this.#expect(
      "PRAGMA synchronous = FULL; CREATE TABLE files (bytes BLOB); PRAGMA synchronous;",
      "2",
    );
  }

  connect() {
    return { storeAndServe: (bytes) => this.#storeAndServe(bytes), stop() {} };
  }

  async #storeAndServe(bytes) {
    await writeFile(join(this.#directory.path, "in"), bytes);
    await this.#expect(
      "INSERT INTO files VALUES (readfile('in')); SELECT writefile('out', bytes) FROM files;",
      String(bytes.length),
    );
    return readFile(join(this.#directory.path, "out"));
  }

  /** Runs statements that must print this one line. */
  async #expect(statements, line) {
    this.process.stdin.write(`${statements}\n`);
    const { value } = await this.#lines.next();
    assert.equal(value, line, `sqlite3 failed at: ${statements}`);
  }

  async stop() {
    this.process?.stdin.end();
    await this.#ended;
    await this.#directory?.stop();
  }
}
