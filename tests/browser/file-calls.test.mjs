import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { calling, callOf } from "../support/chat.mjs";
import { tool } from "../support/content.mjs";
import { mebibyte } from "../support/files.mjs";
import { addFileServer, structured } from "../support/grants.mjs";
import { startMock } from "../support/mock.mjs";
import { startTaskServer } from "../support/task-server.mjs";
import { waitFor } from "../support/wait.mjs";
import { startChatSite } from "./chat-site.mjs";

const { gateway, admin, signedIn, chatting } = await startChatSite(test);

const lateNote = "Arrived after the call had ended";

function toolTaking(name, properties) {
  return { ...tool(name), inputSchema: { type: "object", properties } };
}

/** A chat in which a server that takes grants has a call of `hold`. */
async function chatWithHeldCall(t, settings) {
  const server = await addFileServer(t, gateway, {}, settings);
  const { provider, tab } = await chatting(t);
  provider.script(calling(callOf("hold")), "Over.");
  await tab.say("Go");
  const call = await server.held();
  return { tab, call, grant: server.grantOf(call) };
}

test("a file is attached, its call approved, and the result downloaded intact", async (t) => {
  const server = await addFileServer(t, gateway, { form: "binding" }, { isTrusted: false });
  const { provider, tab } = await chatting(t);
  const bytes = randomBytes(3 * mebibyte);
  provider.script(calling(callOf("hold", { file: "запись.bin" })), "Reversed.");
  await tab.attach({ "запись.bin": bytes, "private.txt": "not for the tool" });
  await tab.attached("private.txt");
  await tab.say("Reverse it");

  await tab.card("hold", "Waiting for you");
  const seen = tab.get("list", "Files that the call will see");
  assert.deepEqual(await seen.getByRole("listitem").allTextContents(), ["запись.bin"]);
  await tab.sees("It will see запись.bin");
  await tab.assertAccessible();
  await tab.press("Review");
  await tab.page.getByRole("dialog").locator(seen).getByText("запись.bin").waitFor();
  await tab.press("Close");
  await tab.press("Allow once");

  const call = await server.held();
  const grant = server.grantOf(call);
  const given = await fetch(grant.url + encodeURIComponent("запись.bin"), grant.options);
  const { link } = await grant.write("结果.bin", Buffer.from(await given.arrayBuffer()).reverse());
  call.result({ content: [{ type: "resource_link", name: "结果.bin", uri: link }] });
  await tab.answered("Reversed.");

  const card = await tab.card("hold", "Done");
  const path = await tab.download(card.getByRole("link", { name: "Download 结果.bin" }));
  assert.ok(bytes.reverse().equals(await readFile(path)));
  await tab.assertAccessible();
  await tab.openFiles();
  await tab.get("list", "Files").getByText("From a tool").waitFor();
});

test("a file that comes after a timeout appears on its card, marked as late", async (t) => {
  const { tab, grant } = await chatWithHeldCall(t, { timeoutSeconds: 0.5 });
  await tab.answered("Over.");
  await tab.say("Meanwhile");
  await tab.answered("You said: Meanwhile");
  await grant.write("slow.txt", "At last");
  const card = await tab.card("hold", "Failed");
  await card.getByRole("figure", { name: "slow.txt" }).getByText(lateNote).waitFor();
  await tab.assertAccessible();
});

test("the page looks for a job's files only for as long as they may come", async (t) => {
  const { tab, call, grant } = await chatWithHeldCall(t);
  call.result(structured({ job_id: 17 }));
  await tab.answered("Over.");
  await tab.page.clock.install();
  await tab.page.reload();
  await tab.card("hold", "Done");
  await grant.write("job.txt", "Ready");
  await tab.sees(lateNote);

  const looks = [];
  tab.page.on(
    "request",
    (request) => /messages\?before/.test(request.url()) && looks.push(request),
  );
  async function skipMinutes(count) {
    for (let minute = 0; minute < count; minute += 1) {
      await tab.page.clock.fastForward("01:00");
      await tab.page.evaluate(() => fetch("/api/v1/session"));
    }
  }
  await skipMinutes(25);
  assert.ok(looks.splice(0).length > 0);
  await skipMinutes(5);
  assert.equal(looks.length, 0);
});

test("a running task shows its status and an endless bar, and files as they come", async (t) => {
  const server = await gateway.add(t, "peer", startTaskServer("http"), { isTrusted: true });
  const { provider, tab } = await chatting(t);
  provider.script(calling(callOf("render")), "Rendered.");
  await tab.say("Render it");
  const task = await waitFor("the task", () => server.tasks[0]);
  await task.status("Frame 12 of 90");
  await tab.sees("Frame 12 of 90");
  assert.equal(await tab.get("progressbar", "Progress").evaluate((bar) => bar.position), -1);
  await tab.assertAccessible();

  await task.grant.write("film.txt", "The end");
  await tab.get("link", "Download film.txt").waitFor();
  await task.complete({ content: [] });
  await tab.answered("Rendered.");
  assert.equal(await tab.page.getByRole("progressbar").count(), 0);
});

test("the built-in reading tool is labelled with the file that it reads", async (t) => {
  const { provider, tab } = await chatting(t);
  provider.script(calling({ name: "read_chat_file", arguments: { name: "list.txt" } }), "Tea.");
  await tab.attach({ "list.txt": "Buy tea." });
  await tab.attached("list.txt");
  await tab.say("What do I need?");
  await tab.answered("Tea.");
  const card = await tab.card("read_chat_file", "Done");
  await card.getByText("Read list.txt").waitFor();
  assert.equal(await tab.block("Text"), "Buy tea.");
});

test("the administrator sees and sets what each parameter gets for a file", async (t) => {
  const text = { type: "string" };
  const tools = [
    toolTaking("scan", { url: text, thing: text }),
    toolTaking("constructor", { text }),
  ];
  const others = { constructor: { text: "link" } };
  await gateway.add(t, "peer", startMock({ tools: [...tools, tool("ping")] }));
  const tab = await signedIn(t);
  await tab.openServer("peer");
  await tab.sees("Chat files: “url” gets a short-lived link.");
  assert.equal(await tab.get("button", "Files for ping").count(), 0);
  await tab.assertAccessible();

  async function choose(choices) {
    await tab.press("Files for scan");
    for (const [parameter, form] of Object.entries(choices)) {
      await tab.field(parameter).selectOption(form);
    }
    await tab.assertAccessible();
    await tab.press("Save");
    await tab.page.getByRole("dialog").waitFor({ state: "detached" });
    return (await admin.get("/servers/peer")).fileParameters;
  }
  await gateway.edit("peer", { fileParameters: others });
  const chosen = { url: "name", thing: "base64" };
  assert.deepEqual(await choose(chosen), { ...others, scan: chosen });
  await tab.sees("Chat files: “thing” gets the content in base64.");
  assert.deepEqual(await choose({ url: "", thing: "" }), others);
});

test("a server that takes files by itself has nothing to set", async (t) => {
  await addFileServer(t, gateway, { tools: [toolTaking("scan", { url: { type: "string" } })] });
  const tab = await signedIn(t);
  await tab.openServer("peer");
  await tab.sees("This server takes chat files by itself");
  assert.equal(await tab.get("button", "Files for scan").count(), 0);
});
