// A sanitizer's own memory would hide the resident size, so these are for the static binary.
import assert from "node:assert/strict";
import { peakResidentMebibytes } from "../bench/host.mjs";
import { textOf } from "../support/content.mjs";
import { waitFor } from "../support/wait.mjs";

export const timeoutMs = 600_000;

/** Gives the outcome of `work`, and makes small gateway calls for as long as it runs. */
export async function besideSmallCalls(t, wire, title, work) {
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

export function assertPeakWithin(t, patchbay, budgetMebibytes) {
  const peak = peakResidentMebibytes(patchbay.process.pid);
  t.diagnostic(`Peak resident memory: ${peak.toFixed(1)} MiB`);
  assert.ok(peak <= budgetMebibytes, `${peak} MiB were resident`);
}
