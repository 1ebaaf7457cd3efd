import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import test from "node:test";
import { peakResidentMebibytes } from "../bench/host.mjs";
import { restore, takeBackup } from "../support/backups.mjs";
import { newChat } from "../support/chat.mjs";
import { own } from "../support/cleanup.mjs";
import { assertHolds, mebibyte, upload } from "../support/files.mjs";
import { startPatchbay } from "../support/patchbay.mjs";

/** Otherwise the sanitizer keeps what was freed. */
const env = { ASAN_OPTIONS: "quarantine_size_mb=0:malloc_context_size=0" };

test("a backup and a restore take no more memory for more data", async (t) => {
  const patchbay = await own(t, startPatchbay({ env }));
  const chat = await newChat(patchbay.admin);
  async function peakWith(mebibytes) {
    const content = randomBytes(mebibytes * mebibyte);
    const file = await upload(chat, "film.bin", content);
    await restore(patchbay, await takeBackup(patchbay.admin));
    await assertHolds(chat, file, content);
    return peakResidentMebibytes(patchbay.process.pid);
  }
  const small = await peakWith(4);
  const large = await peakWith(48);
  t.diagnostic(`Peak resident memory: ${small.toFixed(1)} MiB, then ${large.toFixed(1)} MiB`);
  assert.ok(large - small < 16, `It grew from ${small} MiB to ${large} MiB`);
});
