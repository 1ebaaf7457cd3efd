import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { output } from "./process.mjs";

/**
 * Adds an address to the tests' own network, until `stop()`. Every address of its subnet can then
 * be listened on, and connections to them come from this one. Test files run side by side, so each
 * takes other addresses.
 */
export async function addAddress(address, prefixBits = 32) {
  const advice = "These tests need a network namespace of their own: use toolchains/test.sh";
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], advice);
  const change = (verb) => output(["ip", "address", verb, `${address}/${prefixBits}`, "dev", "lo"]);
  await change("replace");
  return { stop: () => change("delete") };
}
