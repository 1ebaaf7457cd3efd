// A large file goes up, through a tool, through a backup, and down again.
// PATCHBAY_LARGE_FILE_MIB sets another size.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import test from "node:test";
import { openBackup, restore } from "../support/backups.mjs";
import { chatWithFiles, filesOn, mebibyte, upload } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, holdCall } from "../support/grants.mjs";
import { open } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { waitFor } from "../support/wait.mjs";
import { assertPeakWithin, besideSmallCalls, timeoutMs } from "./large-work.mjs";

const mebibytes = Number(process.env.PATCHBAY_LARGE_FILE_MIB ?? 1024);
const budgetMebibytes = 48;

function* randomPieces(hash) {
  for (let count = 0; count < mebibytes; count += 1) {
    const piece = randomBytes(mebibyte);
    hash.update(piece);
    yield piece;
  }
}

async function digestOf(stream) {
  const hash = createHash("sha256");
  for await (const piece of stream) {
    hash.update(piece);
  }
  return hash.digest("hex");
}

test(`${mebibytes} MiB pass unchanged, within the memory budget, beside other calls`, async (t) => {
  const gateway = await startGateway(t);
  const { patchbay } = gateway;
  await gateway.add(t, "small", startMock());
  const server = await addFileServer(t, gateway, {}, { timeoutSeconds: timeoutMs / 1000 });
  const api = patchbay.api.withToken(await patchbay.createToken("large", "api"));
  const fake = await chatWithFiles(t, api);
  const step = (title, work) => besideSmallCalls(t, gateway.wire("modern", "small"), title, work);

  const sent = createHash("sha256");
  await step("upload", () => {
    const body = Readable.from(randomPieces(sent), { objectMode: false });
    const headers = { "content-length": mebibytes * mebibyte };
    return upload(fake.chat, "film.bin", body, { headers, timeoutMs });
  });
  const { card } = await step("tool", async () => {
    const { grant, finish } = await holdCall(fake, server, { file: "film.bin" });
    await grant.write("copy.bin", await open(`${grant.url}film.bin`, grant.options), { timeoutMs });
    return finish();
  });
  const [copy] = filesOn(card);
  assertPeakWithin(t, patchbay, budgetMebibytes);

  const backup = join(patchbay.dataDirectory, "../large.pbbak");
  await step("backup of both", async () => {
    await pipeline(await openBackup(patchbay.admin), createWriteStream(backup));
  });
  const started = performance.now();
  await restore(patchbay, createReadStream(backup), { timeoutMs });
  t.diagnostic(`restore: ${((performance.now() - started) / 1000).toFixed(1)} s`);

  const received = await step("download", async () => {
    return digestOf(await fake.chat.open(`/files/${copy.id}`));
  });
  assert.deepEqual([copy.size, received], [mebibytes * mebibyte, sent.digest("hex")]);

  await step("deletion", async () => {
    await fake.chat.remove();
    const isSmall = async () =>
      (await stat(join(patchbay.dataDirectory, "patchbay.db"))).size < 4 * mebibyte;
    await waitFor("the database to shrink", isSmall, timeoutMs);
  });
  assertPeakWithin(t, patchbay, budgetMebibytes);
});
