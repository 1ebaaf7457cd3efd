// What image.sh writes, without booting it.
import assert from "node:assert/strict";
import { createPrivateKey } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { defaultBinary, root } from "../support/paths.mjs";
import { output, run } from "../support/process.mjs";
import { writeCard } from "./support/card.mjs";
import { buildImage, newFolder, plainImage, signingKey, tryToBuild } from "./support/images.mjs";

const mebibyte = 2 ** 20;

function verify(image, key) {
  return run([defaultBinary, "firmware", "verify", image.update, "--key", key, "--json"]);
}

async function newKey(t) {
  const folder = await newFolder(t);
  await output([defaultBinary, "firmware", "keygen", join(folder, "key.pem")]);
  return { secret: join(folder, "key.pem"), public: join(folder, "key.pub") };
}

async function filesIn(folder) {
  const paths = await output(["find", folder, "-type", "f"]);
  return paths.trimEnd().split("\n");
}

async function texts(paths) {
  const all = await Promise.all(paths.map((path) => readFile(path, "utf8")));
  return all.sort();
}

for (const board of ["qemu-arm64", "rpi-arm64"]) {
  test(`the image for ${board}`, async (t) => {
    const image = plainImage(board);
    const card = await writeCard(t, image);
    const unpacked = await card.unpackRoot();

    await t.test("has an update that its key verifies", async () => {
      const { stdout, stderr } = await verify(image, image.publicKey);
      const counter = await readFile(join(root, "board/images/shared/security-counter"), "utf8");
      const release = { board, version: "1.0.0", securityCounter: Number(counter) };
      assert.deepEqual(JSON.parse(stdout || "null"), release, stderr);
      assert.deepEqual(await card.state(), {
        BOOT_ORDER: "A",
        BOOT_A_LEFT: "1",
        BOOT_B_LEFT: "0",
        RELEASE_A: `1.0.0 ${release.securityCounter}`,
      });
    });

    await t.test("is sparse, fits a 2 GB card, and has an update without padding", async () => {
      const [disk, update] = [await stat(image.disk), await stat(image.update)];
      t.diagnostic(`disk.img: ${disk.size} bytes, ${disk.blocks * 512} of them stored`);
      t.diagnostic(`update.pbfw: ${update.size} bytes`);
      assert.ok(disk.size < 1.9e9);
      assert.ok(disk.blocks * 512 < 64 * mebibyte);
      assert.ok(update.size < 40 * mebibyte);
    });

    await t.test("holds no private key", async () => {
      const pem = await readFile(signingKey, "utf8");
      const seed = Buffer.from(createPrivateKey(pem).export({ format: "jwk" }).d, "base64url");
      const others = await newFolder(t);
      await card.mtools("boot", "mcopy", "-s", "::*", others);
      await card.mtools("kernelA", "mcopy", "-s", "::*", others);
      await output(["gunzip", join(others, "initrd.gz")]);
      for (const path of [...(await filesIn(unpacked)), ...(await filesIn(others)), image.update]) {
        const bytes = await readFile(path);
        assert.ok(!bytes.includes(seed) && !bytes.includes(pem.split("\n")[1]), path);
      }
    });

    await t.test("has no password, and starts no shell or login", async () => {
      const users = await readFile(join(unpacked, "etc/passwd"), "utf8");
      for (const user of users.trimEnd().split("\n")) {
        assert.match(user, /^\w+:\*:.*:\/nonexistent$/);
      }
      const inittab = await readFile(join(unpacked, "etc/inittab"), "utf8");
      for (const entry of inittab.trimEnd().split("\n")) {
        assert.match(entry, /^::\w+:\/usr\/lib\/patchbay\/[\w/-]+$/);
      }
    });

    await t.test("has CA roots that OpenSSL finds by their hashes", async () => {
      const folder = join(unpacked, "etc/ssl/certs");
      const only = ["-no-CAfile", "-no-CAstore", "-CApath", folder];
      await output(["openssl", "verify", ...only, join(folder, "ISRG_Root_X1.crt")]);
    });

    await t.test("has the licences of what it holds", async () => {
      const docs = await readdir(join(unpacked, "usr/share/doc"));
      const kernel = docs.find((name) => name.startsWith("linux-image-"));
      for (const name of ["busybox", "libc6", "chrony", "libgnutls30t64", kernel]) {
        assert.ok((await stat(join(unpacked, `usr/share/doc/${name}/copyright`))).size > 0);
      }
      await stat(join(unpacked, "usr/share/doc/patchbay/third-party/openssl.txt"));
      await stat(join(unpacked, "usr/share/common-licenses/GPL-2"));
    });

    await t.test("has a patchbay.txt of comments, with Windows line ends", async () => {
      const text = await card.mtools("boot", "mtype", "::patchbay.txt");
      assert.match(text, /^((#[^\r\n]*)?\r\n)+$/);
    });
  });
}

test("the first build makes a key, and a later one signs with it", async (t) => {
  const config = await newFolder(t);
  const key = join(config, "patchbay/signing-key.pem");
  const first = await buildImage(t, { config });
  assert.match(first.printed, /Made a new signing key/);
  assert.ok(first.printed.includes(`${key}. Back it up`));
  assert.equal((await stat(key)).mode & 0o777, 0o600);

  const second = await buildImage(t, { config });
  const { stdout } = await verify(second, first.publicKey);
  assert.match(JSON.parse(stdout).version, /^\d+\.\d+\.\d+\+g[0-9a-f]{7,}$/);
  assert.notEqual((await verify(second, plainImage().publicKey)).code, 0);
});

test("an image is signed by each --key, and trusts those and each --trust", async (t) => {
  const [old, present, next] = [await newKey(t), await newKey(t), await newKey(t)];
  const keys = ["--key", present.secret, "--key", old.secret, "--trust", next.public];
  const image = await buildImage(t, { args: [...keys, "--security-counter", "12"] });
  assert.equal(JSON.parse((await verify(image, old.public)).stdout).securityCounter, 12);
  assert.equal((await verify(image, present.public)).code, 0);
  assert.notEqual((await verify(image, next.public)).code, 0);

  const card = await writeCard(t, image);
  const trusted = await filesIn(join(await card.unpackRoot(), "etc/patchbay/keys"));
  assert.deepEqual(await texts(trusted), await texts([old.public, present.public, next.public]));
});

test("a private key is refused, as a trusted key and in an overlay", async (t) => {
  const trusted = await tryToBuild(t, { args: ["--trust", signingKey] });
  assert.equal(trusted.code, 1);
  assert.match(trusted.stderr, /is no Ed25519 public key/);

  const overlaid = await tryToBuild(t, { files: { "etc/key": await readFile(signingKey) } });
  assert.equal(overlaid.code, 1);
  assert.match(overlaid.stderr, /\/etc\/key is a private key/);
});

test("an unknown board is refused with the names of the known ones", async (t) => {
  const { code, stderr } = await tryToBuild(t, { board: "toaster" });
  assert.equal(code, 1);
  assert.match(stderr, /no board "toaster".*qemu-arm64/);
});
