// A local server that takes paths gets a copy, which only its own chat's child can see.
import assert from "node:assert/strict";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { callOf } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { pixel } from "../support/content.mjs";
import {
  assertHolds,
  chatWithFiles,
  fileNames,
  filesOn,
  reread,
  runCall,
} from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { holdCall, structured } from "../support/grants.mjs";
import { startMock } from "../support/mock.mjs";
import { startFilesystem } from "../support/official-servers.mjs";
import { temporaryDirectory } from "../support/paths.mjs";
import { startProbe } from "../support/stdio.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;
const { folder } = await gateway.add(test, "files", startFilesystem(), { isTrusted: true });

/** Runs a call that must succeed. */
async function use(fake, name, args, server = "files") {
  const outcome = await runCall(fake, callOf(name, args, server));
  assert.equal(outcome.card.state, "done", outcome.told);
  return outcome;
}

async function treeSeenBy(fake) {
  const { told } = await use(fake, "directory_tree", { path: folder });
  return told;
}

test("server-filesystem's read tools work on attachments", async (t) => {
  await writeFile(join(folder, "own.txt"), "The server's own.");
  const contents = { "акт 1.txt": "Signed.\nSealed.", "b.txt": "Second.", "dot.png": pixel };
  const fake = await chatWithFiles(t, admin, contents);
  const head = await use(fake, "read_text_file", { path: "акт 1.txt", head: 1 });
  assert.match(head.told, /^Signed\.$/m);
  const paths = ["акт 1.txt", "b.txt", join(folder, "own.txt")];
  const { told } = await use(fake, "read_multiple_files", { paths });
  assert.match(told, /^акт 1\.txt:\nSigned\..*\nb\.txt:\nSecond\..*The server's own\./s);
  assert.match((await use(fake, "get_file_info", { path: "b.txt" })).told, /size: 7\b/);
  assert.deepEqual(await fileNames(fake.chat), Object.keys(contents));

  const { card } = await use(fake, "read_media_file", { path: "dot.png" });
  await assertHolds(fake.chat, filesOn(card)[0], pixel);
  const seen = JSON.stringify([fake.provider.lastRequest.text, await fake.chat.messages()]);
  assert.doesNotMatch(seen, /patchbay-files/);
});

test("a file that the tool changes comes back as a new one", async (t) => {
  const fake = await chatWithFiles(t, admin, { "a.txt": "Draft one" });
  const edits = [{ oldText: "one", newText: "two" }];
  const { card, told } = await use(fake, "edit_file", { path: "a.txt", edits });
  await assertHolds(fake.chat, filesOn(card)[0], "Draft two");
  await assertHolds(fake.chat, fake.files["a.txt"], "Draft one");
  assert.match(told, /a \(2\)\.txt/);
  assert.doesNotMatch(told, /patchbay-files/);
});

test("a copy is seen by its own chat alone, and only while its grant lasts", async (t) => {
  // The tool answers with this text, which starts a job and so keeps the copy in place.
  const fake = await chatWithFiles(t, admin, { "secret.txt": "Started job 17" });
  const other = await chatWithFiles(t, admin, { "other.txt": "Text" });
  const { turn } = await use(fake, "read_text_file", { path: "secret.txt" });
  assert.match(await treeSeenBy(fake), /secret\.txt/);

  assert.doesNotMatch(await treeSeenBy(other), /secret\.txt/);
  await use(other, "read_text_file", { path: "other.txt" });
  assert.doesNotMatch(await treeSeenBy(other), /secret\.txt/);
  const { result } = await gateway.wire("modern", "files").call("directory_tree", { path: folder });
  assert.doesNotMatch(JSON.stringify(result), /secret\.txt/);
  assert.deepEqual(await readdir(join(folder, ".patchbay-files")), []);

  await fake.chat.say("Never mind", { replaces: turn.messages[0].id });
  await waitFor("the copy to go", async () => !/secret\.txt/.test(await treeSeenBy(fake)));
  await waitFor("the copy to go", async () => !/other\.txt/.test(await treeSeenBy(other)));
});

test("a child with no folder", async (t) => {
  const takesPath = { path: "path" };
  const names = ["read", "split", "writeBeside", "linkBeside"];
  const fileParameters = Object.fromEntries(names.map((name) => [name, takesPath]));
  await gateway.add(t, "probe", startProbe(), { isTrusted: true, fileParameters });
  const fake = await chatWithFiles(t, admin, { "a.txt": "Text" });
  async function probe(name, args) {
    const { card } = await use(fake, name, { path: "a.txt", ...args }, "probe");
    return { made: filesOn(card), ...JSON.parse(card.structuredContent) };
  }

  await t.test("reads its copy under /run/files, in a new folder for each call", async () => {
    assert.deepEqual(await probe("read"), { made: [], value: "Text" });
    const [first, second] = [await probe("split"), await probe("split")];
    assert.match(first.value.join("/"), /^\/run\/files\/[^/]{8,}\/a\.txt$/);
    assert.notDeepEqual(first.value, second.value);
  });

  await t.test("adds a chat file by writing beside the copy", async () => {
    const { made } = await probe("writeBeside", { name: "итог.txt" });
    assert.equal(made[0].name, "итог.txt");
    await assertHolds(fake.chat, made[0], "added by the child");
  });

  await t.test("is told that a folder cannot be kept", async () => {
    const { card, told } = await use(
      fake,
      "writeBeside",
      { path: "a.txt", name: "pages/1" },
      "probe",
    );
    assert.deepEqual(filesOn(card), []);
    assert.match(told, /pages.*folder/);
  });

  await t.test("has a running job's output collected once it no longer changes", async () => {
    const answer = { job_id: "a17", status: "working" };
    const args = { path: "a.txt", name: "late.txt", answer };
    const { card } = await use(fake, "writeBeside", args, "probe");
    assert.deepEqual([card.awaitsFiles, filesOn(card)], [true, []]);
    const { file, isLate } = await waitFor("the file", async () => {
      return (await reread(fake.chat, card)).content.find((block) => block.file);
    });
    assert.deepEqual([file.name, isLate], ["late.txt", true]);
    await assertHolds(fake.chat, file, "added by the child");
  });

  await t.test("gets no file of the host into the chat through a symbolic link", async () => {
    const target = join((await own(t, temporaryDirectory())).path, "hidden.txt");
    await writeFile(target, "Hidden from the child.");
    assert.deepEqual(await probe("linkBeside", { name: "link.txt", target }), { made: [] });
  });
});

test("a job is polled where it began, though its chat has since got a child", async (t) => {
  const settings = { isTrusted: true, fileParameters: { hold: { file: "path" } } };
  const server = await gateway.add(t, "peer", startMock({ transport: "stdio" }), settings);
  const fake = await chatWithFiles(t, admin, { "a.txt": "Text" });
  async function sessionOf(args, result) {
    const { call, finish } = await holdCall(fake, server, args);
    await finish(result);
    return call.session;
  }
  const shared = await sessionOf({}, structured({ job_id: "a17" }));
  const chats = await sessionOf({ file: "a.txt" });
  assert.ok(chats !== shared && (await sessionOf({})) === chats);
  assert.ok((await sessionOf({ job: "a17" })) === shared);
});

test("a copy does not outlast its chat, even across kill -9", async (t) => {
  const fake = await chatWithFiles(t, admin, { "left.txt": "Started job 17" });
  await use(fake, "read_text_file", { path: "left.txt" });
  async function isOnDisk() {
    const names = await readdir(patchbay.dataDirectory, { recursive: true }).catch(() => null);
    return names?.some((name) => name.endsWith("left.txt"));
  }
  assert.equal(await isOnDisk(), true);
  await patchbay.kill();
  await patchbay.start();
  await fake.chat.remove();
  await waitFor("the copy to go", async () => (await isOnDisk()) === false);
});
