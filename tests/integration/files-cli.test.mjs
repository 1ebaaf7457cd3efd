// patchbay chat --attach and --save-files.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { addProvider, calling, callOf } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { mebibyte } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer } from "../support/grants.mjs";
import { open } from "../support/http.mjs";
import { defaultBinary, temporaryDirectory } from "../support/paths.mjs";
import { Terminal } from "../support/terminal.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;

const chat = (...args) => patchbay.cli("chat", ...args);

/** The only provider, and a folder with these files. `at(name)` is a path in it. */
async function setUp(t, contents = {}) {
  const folder = await own(t, temporaryDirectory());
  const at = (...names) => join(folder.path, ...names);
  for (const [name, content] of Object.entries(contents)) {
    await writeFile(at(name), content);
  }
  return { at, provider: await addProvider(t, admin, "fake") };
}

test("files are attached under their own names, with or without a prompt", async (t) => {
  const { at } = await setUp(t, { "акт #1 & 2.txt": "Signed.", "empty.csv": "" });
  const both = await chat("--attach", at("акт #1 & 2.txt"), "--attach", at("empty.csv"), "Read");
  assert.equal(both.code, 0, both.stderr);
  assert.match(both.stdout, /^You said: Read.*"акт #1 & 2\.txt": text\/plain, 7 .*"empty\.csv"/s);
  const alone = JSON.parse((await chat("--json", "--attach", at("empty.csv"))).stdout);
  assert.deepEqual([alone.chat.title, alone.messages[0].text], ["empty.csv", ""]);
});

test("a missing file or a directory fails before a chat is made", async (t) => {
  const { at } = await setUp(t, { "good.txt": "Good" });
  await mkdir(at("folder"));
  const before = await admin.get("/chats");
  for (const name of ["missing.txt", "folder"]) {
    const { code, stdout, stderr } = await chat(
      "--attach",
      at("good.txt"),
      "--attach",
      at(name),
      "Go",
    );
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, new RegExp(`^patchbay: .*${name}.*\n$`));
  }
  assert.deepEqual(await admin.get("/chats"), before);
});

test("a file past the quota fails with the reason, and the model is not asked", async (t) => {
  const { at, provider } = await setUp(t, { "large.bin": Buffer.alloc(8 * mebibyte) });
  await gateway.configure(t, { fileQuotaMib: 1 });
  const { code, stderr } = await chat("--attach", at("large.bin"), "Go");
  assert.deepEqual([code, provider.requests], [1, []]);
  assert.match(stderr, /^patchbay: .*quota.*\n$/i);
});

test("what tools made in this turn is saved, and nothing is overwritten", async (t) => {
  const bytes = randomBytes(mebibyte + 1);
  const { at, provider } = await setUp(t, { "in.bin": bytes });
  const server = await addFileServer(t, gateway);
  async function copyTo(name, ...options) {
    provider.script(calling(callOf("hold", { file: "in.bin" })));
    const running = chat("--json", "--save-files", at("out", "new"), ...options, "Copy");
    const call = await server.held();
    const grant = server.grantOf(call);
    await grant.write(name, await open(`${grant.url}in.bin`, grant.options));
    call.say("Copied.");
    const { code, stdout, stderr } = await running;
    assert.equal(code, 0, stderr);
    return { id: JSON.parse(stdout).chat.id, saved: stderr.match(/(?<=^Saved ).*/gm) };
  }

  const first = await copyTo("копия.bin", "--attach", at("in.bin"));
  assert.deepEqual(first.saved, [at("out", "new", "копия.bin")]);
  await writeFile(at("out", "new", "mine.bin"), "Mine");
  const second = await copyTo("mine.bin", "--continue", `${first.id}`);
  assert.deepEqual(second.saved, [at("out", "new", "mine (2).bin")]);
  assert.equal((await readdir(at("out", "new"))).length, 3);
  assert.equal(await readFile(at("out", "new", "mine.bin"), "utf8"), "Mine");
  for (const path of [...first.saved, ...second.saved]) {
    assert.ok(bytes.equals(await readFile(path)), `${path} was changed`);
  }
});

test("the question on a terminal names the files that the call will see", async (t) => {
  const { at, provider } = await setUp(t, { "акт.txt": "Signed." });
  await addFileServer(t, gateway, {}, { isTrusted: false });
  provider.script(calling(callOf("echo", { file: "акт.txt" })));
  const commandLine = [defaultBinary, "--data", patchbay.dataDirectory, "chat"];
  const terminal = await own(t, new Terminal([...commandLine, "--attach", at("акт.txt"), "Go"]));
  await terminal.shows("[N]o: ");
  assert.match(terminal.screen, /\{"file":"акт\.txt"\}\n.*акт\.txt.*Allow it\?/s);
  terminal.type("y\n");
  assert.equal(await terminal.exitCode(), 0);
});
