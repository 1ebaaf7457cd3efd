import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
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

export const hasOwnNetwork = process.env.PATCHBAY_TEST_NETWORK === process.argv[1];

/**
 * Runs this test file again with a network and a host name that no other file shares, and returns
 * only there. Call it first, in a file that needs fixed ports or must know every address.
 */
export function enterOwnNetwork() {
  if (hasOwnNetwork) {
    return;
  }
  const thisFile = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const { status } = spawnSync("unshare", ["--net", "--uts", ...withLoopback, ...thisFile], {
    env: { ...process.env, PATCHBAY_TEST_NETWORK: process.argv[1] },
    stdio: "inherit",
  });
  process.exit(status ?? 1);
}
