import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { pixel } from "../support/content.mjs";
import { mebibyte } from "../support/files.mjs";
import { waitFor } from "../support/wait.mjs";
import { startChatSite } from "./chat-site.mjs";
import { fileOnDisk } from "./disk-files.mjs";

const permissions = ["clipboard-read", "clipboard-write"];
const { gateway, admin, chatting } = await startChatSite(test, { permissions });

async function chatIds() {
  const { chats } = await admin.get("/chats");
  return chats.map(({ id }) => id);
}

async function storedNames() {
  const [id] = await chatIds();
  const { files } = await admin.get(`/chats/${id}/files`);
  return files.map(({ name }) => name);
}

/** Drags these paths over the tab, as a file manager does. Gives the function that drops them. */
async function drag({ page }, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type) => session.send("Input.dispatchDragEvent", { type, x: 700, y: 200, data });
  await send("dragEnter");
  await send("dragOver");
  return () => send("drop");
}

test("attaching in a new chat keeps the text and the choices, and sends all files", async (t) => {
  const { provider, tab } = await chatting(t);
  await tab.field("Model").selectOption({ label: "model-tiny" });
  await tab.fill({ Message: "Compare" });
  await tab.attach({ "a.txt": "first", "b.bin": [0, 1, 2], "empty.txt": "" });
  await tab.attached("empty.txt");
  await tab.page.keyboard.type(" these");
  await tab.assertAccessible();
  await tab.press("Send");
  await tab.answered("You said: Compare these");

  assert.equal(provider.lastRequest.model, "model-tiny");
  assert.match(provider.lastRequest.prompt, /"a\.txt".*"b\.bin".*"empty\.txt"/s);
  assert.equal(await tab.get("article", "Your message").getByRole("figure").count(), 3);
  assert.equal(await tab.get("list", "Files to send").count(), 0);
  assert.equal((await chatIds()).length, 1);
});

test("unsent files outlast a reload, can be removed, and do not overwrite", async (t) => {
  const { tab } = await chatting(t);
  await tab.attach({ "report.pdf": "one" });
  await tab.attached("report.pdf");
  await tab.attach({ "report.pdf": "two" });
  await tab.attached("report (2).pdf");
  await tab.page.reload();
  await tab.press("Remove report.pdf");
  await tab.get("button", "Remove report.pdf").waitFor({ state: "detached" });
  await tab.attached("report (2).pdf");
  assert.deepEqual(await storedNames(), ["report (2).pdf"]);
});

test("a chat that has lost its only file is discarded, and its text is kept", async (t) => {
  const { tab } = await chatting(t);
  await tab.fill({ Message: "Half a thought" });
  await tab.attach({ "wrong.txt": "oops" });
  await tab.press("Remove wrong.txt");
  await tab.get("list", "Files to send").waitFor({ state: "detached" });
  await tab.follow("New chat");
  await tab.sees("Your chats will be listed here.");
  assert.deepEqual(await chatIds(), []);
  assert.equal(await tab.field("Message").inputValue(), "Half a thought");
});

test("a chat that holds an unsent file is kept", async (t) => {
  const { tab } = await chatting(t);
  await tab.attach({ "draft.txt": "later" });
  await tab.attached("draft.txt");
  await tab.follow("New chat");
  await tab.get("heading", "New chat").waitFor();
  await tab.follow("Untitled chat");
  await tab.attached("draft.txt");
});

test("files can be dropped, and a folder is refused by name", async (t) => {
  const { tab } = await chatting(t);
  const path = await fileOnDisk(t, "dropped.bin", 10);
  const drop = await drag(tab, [dirname(path), path]);
  await tab.sees("Drop to attach");
  await drop();
  await tab.attached("dropped.bin");
  await tab.sees("If it is a folder, attach the files in it.");
  assert.equal(await tab.page.getByText("Drop to attach").count(), 0);
  assert.deepEqual(await storedNames(), ["dropped.bin"]);
});

test("a picture can be pasted, but text that comes with one stays text", async (t) => {
  const { tab } = await chatting(t);
  async function paste(texts) {
    await tab.page.evaluate(
      ([bytes, others]) => {
        const picture = new Blob([new Uint8Array(bytes)], { type: "image/png" });
        return navigator.clipboard.write([new ClipboardItem({ "image/png": picture, ...others })]);
      },
      [[...pixel], texts],
    );
    await tab.field("Message").press("ControlOrMeta+V");
  }
  await paste({ "text/plain": "A cell", "text/html": "<b>A cell</b>" });
  await waitFor("the text", async () => (await tab.field("Message").inputValue()) === "A cell");
  await paste({});
  await tab.attached("image.png");
  assert.deepEqual(await storedNames(), ["image.png"]);
});

test("an upload shows its progress, and cancelling it leaves nothing", async (t) => {
  const { tab } = await chatting(t);
  await tab.throttle();
  await tab.attach([await fileOnDisk(t, "big.bin", 16 * mebibyte), await fileOnDisk(t, "next", 9)]);
  const bar = tab.get("progressbar", "Upload of big.bin");
  await waitFor("some progress", () => bar.evaluate(({ value }) => value > 0));
  await tab.sees("Waiting · 9 B");
  await tab.assertAccessible();
  await tab.press("Cancel big.bin");
  await tab.attached("next");
  assert.deepEqual(await storedNames(), ["next"]);
  assert.equal(await tab.page.getByRole("alert").count(), 0);
});

test("sending waits for an upload, which goes on while another page is shown", async (t) => {
  const { provider, tab } = await chatting(t);
  const lift = await tab.throttle();
  await tab.attach([await fileOnDisk(t, "big.bin", 16 * mebibyte)]);
  await tab.get("progressbar", "Upload of big.bin").waitFor();
  await tab.follow("Settings");
  await tab.page.goBack();
  await tab.say("Take this");
  await tab.sees("The message goes once its files are uploaded.");
  assert.equal(provider.requests.length, 0);
  await lift();
  await tab.answered("You said: Take this");
  assert.match(provider.lastRequest.prompt, /"big\.bin".*16777216 bytes/);
});

test("a message that waits is held back if its file does not arrive", async (t) => {
  const { provider, tab } = await chatting(t);
  await tab.throttle();
  await tab.attach([await fileOnDisk(t, "big.bin", 16 * mebibyte)]);
  await tab.get("progressbar", "Upload of big.bin").waitFor();
  await tab.say("Take this");
  await tab.press("Cancel big.bin");
  await tab.sees("The message was not sent");
  assert.equal(await tab.field("Message").inputValue(), "Take this");
  assert.equal(provider.requests.length, 0);
});

test("a refusal shows beside its file, however large, and the file can be retried", async (t) => {
  await gateway.configure(t, { fileQuotaMib: 1 });
  const { tab } = await chatting(t);
  const sizes = { "huge.bin": 2000 * mebibyte, "large.bin": 3 * mebibyte, "small.bin": 10 };
  const paths = Object.entries(sizes).map(([name, size]) => fileOnDisk(t, name, size));
  await tab.attach(await Promise.all(paths));
  await tab.attached("small.bin");
  for (const name of ["huge.bin", "large.bin"]) {
    const chip = tab.page.getByRole("listitem").filter({ hasText: name });
    assert.match(await chip.getByRole("alert").textContent(), /quota/i);
  }
  await tab.assertAccessible();

  await admin.patch("/settings", { fileQuotaMib: 10 });
  await tab.press("Dismiss huge.bin");
  await tab.press("Retry large.bin");
  await tab.attached("large.bin");
  assert.equal(await tab.page.getByRole("alert").count(), 0);
});

test("a message of files alone can be regenerated and edited", async (t) => {
  const { provider, tab } = await chatting(t);
  provider.script("First.", "Second.", "Third.", "Fourth.");
  await tab.attach({ "notes.txt": "tea" });
  await tab.attached("notes.txt");
  await tab.press("Send");
  await tab.answered("First.");
  await tab.get("heading", "notes.txt").waitFor();

  await tab.attach({ "later.txt": "coffee" });
  await tab.attached("later.txt");
  await tab.press("Regenerate");
  await tab.answered("Second.");
  await tab.press("Edit message");
  await tab.press("Save and send");
  await tab.answered("Third.");
  await tab.press("Edit message");
  await tab.fill({ "Edited message": "Sum up" });
  await tab.press("Save and send");
  await tab.answered("Fourth.");
  assert.match(provider.lastRequest.prompt, /^Sum up\s+\[Attached file "notes\.txt"[^[]*$/);
  await tab.get("figure", "notes.txt").waitFor();
  await tab.attached("later.txt");
});

test("the files of a discarded message come back to the composer", async (t) => {
  const { tab } = await chatting(t);
  await tab.say("One");
  await tab.answered("You said: One");
  await tab.attach({ "two.txt": "2" });
  await tab.say("Two");
  await tab.answered("You said: Two");
  await tab.get("button", "Edit message").first().click();
  await tab.press("Save and send");
  await tab.attached("two.txt");
});
