// A large file goes up, through a tool and down again. PATCHBAY_LARGE_FILE_MIB sets another size.
// A sanitizer's own memory would hide the resident size, so this is for the static binary.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import test from "node:test";
import { peakResidentMebibytes } from "../bench/host.mjs";
import { textOf } from "../support/content.mjs";
import { chatWithFiles, filesOn, mebibyte, upload } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, holdCall } from "../support/grants.mjs";
import { open } from "../support/http.mjs";
import { startMock } from "../support/mock.mjs";
import { waitFor } from "../support/wait.mjs";

const mebibytes = Number(process.env.PATCHBAY_LARGE_FILE_MIB ?? 1024);
const budgetMebibytes = 48;
const timeoutMs = 600_000;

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

/** Gives the outcome of `work`, and makes small gateway calls for as long as it runs. */
async function besideSmallCalls(t, wire, title, work) {
  const started = performance.now();
  const durations = [];
  let isOver = false;
  async function call() {
    const sent = performance.now();
    const { result } = await wire.call("echo", { message: title });
    assert.equal(textOf(result), `Echo: ${title}`);
    durations.push(performance.now() - sent);
    return isOver;
  }
  const working = work().finally(() => {
    isOver = true;
  });
  const [outcome] = await Promise.all([working, waitFor(title, call, timeoutMs)]);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const slowest = Math.max(...durations).toFixed(0);
  t.diagnostic(`${title}: ${seconds} s; the slowest of ${durations.length} calls: ${slowest} ms`);
  assert.ok(durations.length > 1, `No small call was answered during the ${title}`);
  return outcome;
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

  const peak = peakResidentMebibytes(patchbay.process.pid);
  t.diagnostic(`Peak resident memory: ${peak.toFixed(1)} MiB`);
  assert.ok(peak <= budgetMebibytes, `${peak} MiB were resident`);
});
