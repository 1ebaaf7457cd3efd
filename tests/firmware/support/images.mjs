// The images that `toolchains/test.sh firmware` has made, and variants of them.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { own } from "../../support/cleanup.mjs";
import { root, temporaryDirectory } from "../../support/paths.mjs";
import { output, run } from "../../support/process.mjs";

const made = join(root, "build/firmware");
const imageScript = join(root, "toolchains/image.sh");
const buildTimeoutMs = 600_000;

export const signingKey = join(made, "config/patchbay/signing-key.pem");

function imageIn(board, folder) {
  return {
    board,
    disk: join(folder, "disk.img"),
    update: join(folder, "update.pbfw"),
    publicKey: join(folder, "signing-key.pub"),
  };
}

/** Version 1.0.0, with nothing added. */
export function plainImage(board = "qemu-arm64") {
  return imageIn(board, join(made, board));
}

/** A new folder, which lasts until `owner` ends. */
export async function newFolder(owner) {
  const { path } = await own(owner, temporaryDirectory());
  return path;
}

export function programText(name) {
  return readFile(join(import.meta.dirname, "../programs", name), "utf8");
}

/** The files for `buildImage` that make init start this script too. */
export async function alsoStarting(script) {
  const inittab = await readFile(join(root, "board/images/shared/root/etc/inittab"), "utf8");
  return { "etc/inittab": `${inittab}::once:/usr/bin/extra\n`, "usr/bin/extra": script };
}

/** The files for `buildImage` that let `Board.shell` work. */
export async function withProbe() {
  return alsoStarting(await programText("probe"));
}

async function prepare(owner, { board = "qemu-arm64", files = {}, args = [], config }) {
  const folder = await newFolder(owner);
  const overlay = join(folder, "overlay");
  await mkdir(overlay);
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(overlay, path)), { recursive: true });
    await writeFile(join(overlay, path), text, { mode: 0o755 });
  }
  return {
    image: imageIn(board, folder),
    commandLine: [imageScript, board, "--output", folder, "--overlay", overlay, ...args],
    options: {
      env: { XDG_CONFIG_HOME: config ?? join(made, "config") },
      timeoutMs: buildTimeoutMs,
    },
  };
}

/**
 * Runs image.sh. `recipe` may have a `board`, `files` for the root by path, more `args`, and a
 * `config` folder other than that of the plain images' key.
 */
export async function buildImage(owner, recipe) {
  const { image, commandLine, options } = await prepare(owner, recipe);
  return { ...image, printed: await output(commandLine, options) };
}

/** As `buildImage`, for one that may fail: gives `{code, stdout, stderr}`. */
export async function tryToBuild(owner, recipe) {
  const { commandLine, options } = await prepare(owner, recipe);
  return run(commandLine, options);
}
