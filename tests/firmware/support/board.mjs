import assert from "node:assert/strict";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Api } from "../../support/api.mjs";
import { own } from "../../support/cleanup.mjs";
import { listen } from "../../support/http.mjs";
import { administrator } from "../../support/patchbay.mjs";
import { root } from "../../support/paths.mjs";
import { Process } from "../../support/process.mjs";
import { waitFor } from "../../support/wait.mjs";

/** Emulation on a busy host is many times slower than on a quiet one. */
export const patienceMs = 600_000;

/** Where the board finds the `upstreamPort` of the host's loopback. */
export const upstreamAddress = "10.0.2.100:80";

const notYetListening = ["ECONNREFUSED", "ECONNRESET", "EPIPE", "EHOSTUNREACH", "EPROTO"];

async function freePort() {
  const { port, stop } = await listen(createServer());
  await stop();
  return port;
}

/** The API as a stranger who has accepted the browser's warning about the certificate. */
export function apiAt(host) {
  return new Api(`https://${host}`, { rejectUnauthorized: false, timeoutMs: patienceMs });
}

/** GET /session, or nothing while the board is out of reach. */
export async function sessionIfUp(api) {
  const signal = AbortSignal.timeout(5000);
  try {
    return await new Api(api.url, { ...api.options, signal }).get("/session");
  } catch (error) {
    if (signal.aborted || notYetListening.includes(error.code)) {
      return null;
    }
    throw error;
  }
}

/** A board in QEMU, started by toolchains/emulate.sh. */
class Board {
  #commandLine;
  #probePath;
  #consoleRead = 0;

  constructor(card, network, qemuArgs) {
    this.card = card;
    this.#probePath = join(card.folder, "probe");
    const probe = [
      ...["-device", "virtio-serial-pci", "-device", "virtconsole,chardev=probe"],
      ...["-chardev", `socket,id=probe,path=${this.#probePath},server=on,wait=off`],
    ];
    this.#commandLine = [
      ...[join(root, "toolchains/emulate.sh"), card.board, "--card", card.path],
      ...["--network", network, "--", ...qemuArgs],
      ...(card.board === "qemu-arm64" ? probe : []),
    ];
  }

  powerOn(...qemuArgs) {
    this.qemu = new Process([...this.#commandLine, ...qemuArgs]);
    this.#consoleRead = 0;
  }

  /** Cuts the power. */
  stop() {
    return this.qemu.stop("SIGKILL");
  }

  /** All that the serial console has shown since the power came on. */
  get console() {
    return this.qemu.stdout;
  }

  /** As `waitFor`, with the end of the console in a failure. */
  async until(description, condition) {
    const whileRunning = async () => {
      const value = await condition();
      assert.ok(value || !this.qemu.outcome, `QEMU ended before ${description}`);
      return value;
    };
    try {
      return await waitFor(description, whileRunning, patienceMs);
    } catch (error) {
      const ending = `${this.console.slice(-3000)}${this.qemu.stderr}`;
      throw new Error(`${error.message}. The console ends:\n${ending}`, { cause: error });
    }
  }

  /** Waits for a match on the console that comes after the last one. */
  async shows(pattern) {
    const unread = () => this.console.slice(this.#consoleRead);
    const match = await this.until(`the console to show ${pattern}`, () => pattern.exec(unread()));
    this.#consoleRead += match.index + match[0].length;
    return match;
  }

  /** Waits until the boot script has chosen, and gives the slot. */
  async nextSlot() {
    const [, slot] = await this.shows(/Starting slot (\w)/);
    return slot;
  }

  /** Waits until Patchbay takes requests, in a run other than `earlier`'s, and gives the session. */
  serving(earlier) {
    return this.until("Patchbay to serve", async () => {
      const session = await sessionIfUp(this.api);
      return session && !session.updating && session.runId !== earlier?.runId && session;
    });
  }

  /** Creates the administrator, and gives the API as their browser. */
  async setUp(code) {
    const response = await this.api.request("POST", "/setup", { code, ...administrator });
    return this.api.withSession(response);
  }

  /** The output of a command that must succeed. The running image must be `withProbe`. */
  async shell(command) {
    const socket = connect(this.#probePath);
    let text = "";
    socket.setEncoding("utf8").on("data", (more) => {
      text += more;
    });
    socket.write(`${command}\n`);
    const ending = await this.until(`the end of ${command}`, () => /== status (\d+)\n/.exec(text));
    socket.destroy();
    assert.equal(ending[1], "0", `${command} failed: ${text}`);
    return text.slice(0, ending.index).trim();
  }
}

/** Switches on a board that reaches nothing but `upstreamPort`, and that loopback reaches. */
export async function startBoard(owner, card, { upstreamPort, qemuArgs = [] } = {}) {
  const [httpsPort, httpPort] = [await freePort(), await freePort()];
  const network = [
    "user,restrict=on",
    `hostfwd=tcp:127.0.0.1:${httpsPort}-:443`,
    `hostfwd=tcp:127.0.0.1:${httpPort}-:80`,
  ];
  if (upstreamPort) {
    network.push(`guestfwd=tcp:${upstreamAddress}-cmd:socat - TCP:127.0.0.1:${upstreamPort}`);
  }
  const board = new Board(card, network.join(","), qemuArgs);
  Object.assign(board, { httpPort, api: apiAt(`127.0.0.1:${httpsPort}`) });
  board.powerOn();
  return own(owner, board);
}

/** Switches on a board that is plugged into this tap device. The test sets its `api`. */
export function startBoardOnTap(owner, card, tap, qemuArgs = []) {
  const board = new Board(card, `tap,ifname=${tap},script=no,downscript=no`, qemuArgs);
  board.powerOn();
  return own(owner, board);
}
