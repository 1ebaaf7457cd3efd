import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { newChat } from "../support/chat.mjs";
import { pixel } from "../support/content.mjs";
import { deleteFile, fileNames, upload } from "../support/files.mjs";
import { waitFor } from "../support/wait.mjs";
import { startChatSite } from "./chat-site.mjs";
import { recordVideo, sound } from "./media.mjs";

const { admin, chatting } = await startChatSite(test);

/** Sends these contents, by name, as one message. */
async function send(tab, contents) {
  await tab.attach(contents);
  await tab.get("list", "Files to send").waitFor();
  await tab.say("Look");
  await tab.answered("You said: Look");
}

async function chatWith(t, contents) {
  const { tab } = await chatting(t, { fallback: "You said: Look" });
  await send(tab, contents);
  return tab;
}

async function preview(tab, name) {
  await tab.press(`Preview ${name}`);
  return tab.block(`Text of ${name}`);
}

test("a card tells type and size, and shows pictures, audio and video", async (t) => {
  const { tab } = await chatting(t, { fallback: "You said: Look" });
  await send(tab, {
    "dot.png": pixel,
    "hush.wav": Buffer.from(sound.data, "base64"),
    "clip.webm": await tab.page.evaluate(recordVideo),
    "deed.pdf": Buffer.alloc(2048),
  });
  const shown = (name, tag) => tab.get("figure", name).locator(tag);
  await waitFor("the picture", () => shown("dot.png", "img").evaluate((img) => img.naturalWidth));
  await waitFor("the sound", () => shown("hush.wav", "audio").evaluate((audio) => audio.duration));
  await waitFor("the video", () => shown("clip.webm", "video").evaluate((clip) => clip.videoWidth));
  await tab.get("figure", "deed.pdf").getByText("PDF file · 2 KiB").waitFor();
  await tab.assertAccessible();
});

test("a text preview fetches only the start, and reads UTF-16 too", async (t) => {
  const tab = await chatWith(t, {
    "long.txt": `a${"я".repeat(500_000)}`,
    "wide.txt": Buffer.from("\uFEFF你好", "utf16le"),
  });
  const fetched = tab.page.waitForResponse(/\/files\/\d+$/);
  assert.equal(await preview(tab, "long.txt"), `a${"я".repeat(8191)}`);
  assert.equal((await fetched).status(), 206);
  await tab.sees("These are the first 16 KiB.");
  assert.equal(await preview(tab, "wide.txt"), "你好");
  await tab.assertAccessible();
});

test("names in any script survive, composed, from upload to download", async (t) => {
  const names = [
    "Договор №7 (май).txt",
    "会议记录.txt",
    "تقرير.txt",
    "100% a+b & c#d.txt",
    "é.txt",
  ];
  const contents = Object.fromEntries(names.map((name) => [name.normalize("NFD"), name]));
  const tab = await chatWith(t, contents);
  for (const name of names) {
    const [saved] = await Promise.all([
      tab.page.waitForEvent("download"),
      tab.follow(`Download ${name}`),
    ]);
    assert.equal(saved.suggestedFilename(), name);
    assert.equal(await readFile(await saved.path(), "utf8"), name);
  }
});

test("hostile names stay text, hide no extension and break no layout", async (t) => {
  const markup = `<img src=x onerror="alert(1)"><i id=injected>.txt`;
  const endless = `${"W".repeat(250)}.txt`;
  const { tab } = await chatting(t);
  await tab.attach({ [markup]: "1", "photo\u202Egnp.exe": [0], [endless]: "3" });
  await tab.attached(endless);
  await tab.assertAccessible();
  await tab.press("Send");
  await tab.answered("You said:");
  await tab.get("figure", markup).locator("bdi").getByText(markup).waitFor();
  await tab.get("figure", "photognp.exe").getByText("EXE file").waitFor();
  await tab.assertAccessible();
  await tab.openFiles();
  await tab.press(`Delete ${endless}`);
  await tab.assertAccessible();
  assert.equal(await tab.page.locator("#injected, img[src=x]").count(), 0);
});

test("an uploaded HTML or SVG file cannot run in the page's origin", async (t) => {
  const script = `<script>localStorage.setItem("ran", "yes")</script>`;
  const contents = {
    "page.html": `<!doctype html><p id="injected">${script}`,
    "drawing.svg": `<svg xmlns="http://www.w3.org/2000/svg" id="injected">${script}</svg>`,
  };
  const tab = await chatWith(t, contents);
  for (const [name, content] of Object.entries(contents)) {
    assert.equal(await preview(tab, name), content);
    // Opened as an address, without the link's own demand for a download.
    const address = await tab.get("link", `Download ${name}`).getAttribute("href");
    const open = () => tab.page.evaluate((url) => location.assign(url), address);
    assert.equal(await readFile(await tab.download({ click: open }), "utf8"), content);
  }
  assert.equal(await tab.page.locator("#injected").count(), 0);
  assert.equal(await tab.page.evaluate(() => localStorage.getItem("ran")), null);
});

test("the panel lists files, and a deleted one is marked in its message", async (t) => {
  const { tab } = await chatting(t, { fallback: "You said: Look" });
  await tab.say("Hello");
  await tab.openFiles();
  await tab.sees("No files yet");
  await tab.assertAccessible();
  await tab.press("Close");

  await send(tab, { "dot.png": pixel, "keep.txt": "tea" });
  await tab.openFiles();
  await tab.sees(`2 files · ${pixel.length + 3} B`);
  await tab.assertAccessible();
  await tab.press("Delete dot.png");
  await tab.press("Cancel");
  await tab.press("Delete dot.png");
  await tab.press("Delete");
  await tab.sees("1 file · 3 B");
  await tab.press("Close");

  const deleted = tab.get("figure", "dot.png").getByText("Deleted");
  await deleted.waitFor();
  await tab.page.reload();
  await deleted.waitFor();
  assert.equal(await tab.page.getByRole("link", { name: /^Download/ }).count(), 1);
  await tab.assertAccessible();
});

test("the panel and the composer cope with thousands of files", async (t) => {
  const { tab } = await chatting(t);
  const chat = await newChat(admin);
  const first = await upload(chat, "first.txt", "x");
  let count = 1;
  async function uploadMore() {
    while (count < 2000) {
      count += 1;
      await upload(chat, `scan ${count}.txt`, "x");
    }
  }
  await Promise.all(Array.from({ length: 8 }, uploadMore));
  await tab.open("chat", chat.id);
  await tab.sees("Showing 50 of 2,000");
  await tab.inView(tab.field("Message"));

  await deleteFile(chat, first);
  await tab.openFiles();
  await tab.sees("1,999 files");
  const listed = tab.get("list", "Files").getByRole("figure");
  assert.equal(await listed.count(), 50);
  await tab.fill({ "Search files": "scan 1234" });
  await tab.press("Delete scan 1234.txt");
  await tab.press("Delete");
  await tab.sees("No file matches");
  assert.equal((await fileNames(chat)).length, 1998);
});
