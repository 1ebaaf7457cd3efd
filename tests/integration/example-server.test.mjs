// The server that docs/own-server.md offers as a model does what that page says.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import { callOf } from "../support/chat.mjs";
import { chatWithFiles, download, mebibyte, runCall } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { root } from "../support/paths.mjs";
import { nodeCommand } from "../support/stdio.mjs";

const gateway = await startGateway(test);
const config = nodeCommand(join(root, "docs/example-server.mjs"));
await gateway.patchbay.addServer("example", { ...config, isTrusted: true });

const compress = (file) => callOf("compress", { file }, "example");

test("it compresses an attachment, and links to the new file", async (t) => {
  const bytes = randomBytes(mebibyte);
  const fake = await chatWithFiles(t, gateway.admin, { "отчёт #1.csv": bytes });
  const { card, told } = await runCall(fake, compress("отчёт #1.csv"));
  assert.equal(card.state, "done", told);
  const [{ text }, { type, file }, ...more] = card.content;
  assert.deepEqual([type, file.name, more], ["resource_link", "отчёт #1.csv.gz", []]);
  assert.deepEqual(JSON.parse(card.structuredContent), { status: "done", message: text });
  assert.ok(gunzipSync((await download(fake.chat, file)).bytes).equals(bytes));
});

test("it passes on the code of a refusal", async (t) => {
  const { card } = await runCall(await chatWithFiles(t, gateway.admin), compress("missing.csv"));
  const { status, error } = JSON.parse(card.structuredContent);
  assert.deepEqual([card.state, status, error.code], ["error", "failed", "not_found"]);
});

test("outside a chat it says that it has no grant", async () => {
  const { result } = await gateway.wire("modern", "example").call("compress", { file: "a.csv" });
  assert.deepEqual([result.isError, result.structuredContent.error.code], [true, "no_grant"]);
});
