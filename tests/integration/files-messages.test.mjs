// Which message a file belongs to, as messages are sent, edited and answered.
import assert from "node:assert/strict";
import test from "node:test";
import { assertRefused } from "../support/api.mjs";
import { calling, callOf, decide } from "../support/chat.mjs";
import { pixel } from "../support/content.mjs";
import {
  assertHolds,
  chatWithFiles,
  deleteFile,
  fileNames,
  filesOn,
  listFiles,
  runCall,
  upload,
} from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, holdCall } from "../support/grants.mjs";

const gateway = await startGateway(test);
const { admin } = gateway;

const namesOf = ({ files }) => files.map(({ name }) => name);

/** The id of each file's message, by the file's name. */
async function owners(chat) {
  const files = await listFiles(chat);
  return Object.fromEntries(files.map(({ name, messageId }) => [name, messageId]));
}

test("a message takes every unsent upload, and the next one takes none", async (t) => {
  const { chat, files } = await chatWithFiles(t, admin, { "a.txt": "A", "b.png": pixel });
  await deleteFile(chat, await upload(chat, "mistake.txt", "Oops"));
  const [first] = (await chat.say("Two files")).messages;
  const attached = Object.values(files).map(({ messageId, source, time, ...file }) => file);
  assert.deepEqual(first.files, attached);
  assert.deepEqual((await chat.say("None")).messages[0].files, []);
  assert.deepEqual(await owners(chat), { "a.txt": first.id, "b.png": first.id });
  assert.deepEqual((await chat.messages())[0], first);
  assert.equal((await admin.get(chat.path)).title, "Two files");
});

test("a message needs text or a file, and a file can name the chat", async (t) => {
  const { chat } = await chatWithFiles(t, admin);
  assertRefused(await admin.request("POST", `${chat.path}/messages`, { text: "" }), 400);
  await upload(chat, "смета.xlsx", "");
  await upload(chat, "other.txt", "");
  const turn = await chat.say("");
  assert.deepEqual([turn.answer.state, turn.chat.title], ["done", "смета.xlsx"]);
  const again = await chat.say("", { replaces: turn.messages[0].id });
  assert.deepEqual(namesOf(again.messages[0]), ["смета.xlsx", "other.txt"]);
});

test("a file that is uploaded during a turn waits for the next message", async (t) => {
  const { chat, provider } = await chatWithFiles(t, admin);
  provider.script({ text: "Thinking it over", midway: "hold" });
  const turn = await chat.start("First");
  const request = await provider.held();
  await upload(chat, "next.txt", "Next");
  assertRefused(await admin.request("POST", `${chat.path}/messages`, { text: "Too soon" }), 409);
  request.release();
  await turn.over();
  assert.deepEqual(await owners(chat), { "next.txt": null });
  assert.deepEqual(namesOf((await chat.say("Second")).messages[0]), ["next.txt"]);
});

test("an edit keeps its attachments, frees later ones, and deletes what tools made", async (t) => {
  const server = await addFileServer(t, gateway);
  const fake = await chatWithFiles(t, admin, { "first.txt": "1" });
  const { chat } = fake;
  const { turn, grant, finish } = await holdCall(fake, server);
  await grant.write("made.txt", "By a tool");
  await finish();
  const later = await upload(chat, "later.txt", "2");
  await chat.say("More");
  await upload(chat, "unsent.txt", "3");

  const [edited] = (await chat.say("Edited", { replaces: turn.messages[0].id })).messages;
  assert.deepEqual(namesOf(edited), ["first.txt"]);
  const expected = { "first.txt": edited.id, "later.txt": null, "unsent.txt": null };
  assert.deepEqual(await owners(chat), expected);
  await assertHolds(chat, later, "2");
});

test("a message still names a deleted picture, and the chat goes on without it", async (t) => {
  const { chat, provider, files } = await chatWithFiles(t, admin, { "a.png": pixel });
  await chat.say("Look");
  await deleteFile(chat, files["a.png"]);
  assert.deepEqual([namesOf((await chat.messages())[0]), await listFiles(chat)], [["a.png"], []]);
  assert.equal((await chat.say("And now?")).answer.state, "done");
  assert.deepEqual(provider.lastRequest.images, []);
});

test("what a tool returns is listed under a name of its own, for other tools", async (t) => {
  const server = await addFileServer(t, gateway);
  const fake = await chatWithFiles(t, admin, { "a.txt": "The user's" });
  const resource = { uri: "file:///a.txt", mimeType: "text/plain", blob: btoa("The tool's") };
  server.calls.echo = (call) => call.result({ content: [{ type: "resource", resource }] });
  const { card, told } = await runCall(fake, callOf("echo"));
  const [, made] = await listFiles(fake.chat);
  assert.deepEqual([made.name, made.source, made.messageId], ["a (2).txt", "tool", card.id]);
  assert.equal(filesOn(card)[0].id, made.id);
  assert.ok(told.includes(made.name), told);

  const { grant, finish } = await holdCall(fake, server, { file: made.name });
  assert.equal(await grant.read(made.name), "The tool's");
  await finish();
});

test("a result that is cut off leaves no file", async (t) => {
  const server = await addFileServer(t, gateway);
  const fake = await chatWithFiles(t, admin);
  const { call, over } = await holdCall(fake, server);
  call.beginResult("A long text. ".repeat(50_000));
  call.channel.cut();
  assert.deepEqual([(await over()).card.state, await fileNames(fake.chat)], ["failed", []]);
});

test("an approval names the files that the call will see, and no others", async (t) => {
  const server = await addFileServer(t, gateway, { form: "binding" }, { isTrusted: false });
  const contents = { "акт.pdf": "1", "b.txt": "2", "private.txt": "3" };
  const { chat, provider } = await chatWithFiles(t, admin, contents);
  const args = { file: "акт.pdf", more: ["b.txt", "акт.pdf", "missing.txt", "see private.txt"] };
  provider.script(calling(callOf("echo", args)));
  const turn = await chat.start("Go");
  const approval = await turn.approval();
  assert.deepEqual(approval.files.toSorted(), ["b.txt", "акт.pdf"]);
  assert.deepEqual(await admin.get("/approvals"), { approvals: [approval] });
  await decide(admin, approval, "decline");
  assert.deepEqual(
    [(await turn.over()).callStates, server.received("tools/call")],
    [["declined"], []],
  );
});

test("a file that is uploaded while a call waits is not covered by its approval", async (t) => {
  const server = await addFileServer(t, gateway, {}, { isTrusted: false });
  const { chat, provider } = await chatWithFiles(t, admin);
  provider.script(calling(callOf("hold", { file: "later.txt" })));
  const approval = await (await chat.start("Go")).approval();
  await upload(chat, "later.txt", "Not shown to anyone");
  await decide(admin, approval, "once");
  assert.deepEqual(approval.files, []);
  await server.grantOf(await server.held()).assertCannotRead("later.txt");
});
