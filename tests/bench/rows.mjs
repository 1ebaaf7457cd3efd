// The rows of the table. A target is `atMost` the row's unit, or that many times `peer`'s figure.
// A row measures its `products`, which are the gateways unless it says otherwise.
import { stat } from "node:fs/promises";
import { firstLoadBytes, sizeTargets } from "../release/sizes.mjs";
import { startPatchbay } from "../support/patchbay.mjs";
import { defaultBinary } from "../support/paths.mjs";
import { cpuOnce, cpuPerAnswer, idleMemory, peakMemory, startTime } from "./measures.mjs";
import { mebibyte } from "./payloads.mjs";
import { McpHub } from "./products/mcp-hub.mjs";
import { Nginx } from "./products/nginx.mjs";
import { NodeSdks } from "./products/node-sdks.mjs";
import { Patchbay, PatchbayChat, PatchbayFiles } from "./products/patchbay.mjs";
import { SqliteShell } from "./products/sqlite-shell.mjs";
import {
  agentTurn,
  echo,
  fetchProse,
  fetchRecords,
  listCatalogue,
  storeAndServe,
} from "./work.mjs";

export const gateways = { patchbay: Patchbay, nginx: Nginx, "mcp-hub": McpHub };
export const agentLoops = { patchbay: PatchbayChat, "node-sdks": NodeSdks };
export const fileStores = { patchbay: PatchbayFiles, sqlite3: SqliteShell };

function ofPatchbayAlone(measure) {
  return ({ products }) => {
    return Promise.all(products.map((Product) => (Product === Patchbay ? measure() : undefined)));
  };
}

async function binaryMebibytes() {
  const { size } = await stat(defaultBinary);
  return size / mebibyte;
}

async function pageKibibytes() {
  const patchbay = await startPatchbay();
  try {
    return (await firstLoadBytes(patchbay.url)) / 1024;
  } finally {
    await patchbay.stop();
  }
}

export const rows = {
  small: {
    title: "CPU for a small call, 32 connections",
    unit: "µs",
    measure: cpuPerAnswer(echo("echo"), { connections: 32 }),
    peer: "nginx",
    atMost: 1.25,
  },
  "small-sse": {
    title: "CPU for a small call that the server answers in SSE",
    unit: "µs",
    measure: cpuPerAnswer(echo("echo_as_event"), { connections: 32 }),
    peer: "nginx",
  },
  "1mib": {
    title: "CPU for a 1 MiB text result",
    unit: "µs",
    measure: cpuPerAnswer(fetchProse("prose1"), { connections: 4 }),
    peer: "nginx",
    atMost: 3,
  },
  "16mib": {
    title: "CPU for a 16 MiB text result",
    unit: "µs",
    measure: cpuPerAnswer(fetchProse("prose16"), { connections: 1 }),
    peer: "nginx",
    atMost: 3,
  },
  dense: {
    title: "CPU for a 1 MiB structured result",
    unit: "µs",
    measure: cpuPerAnswer(fetchRecords("records1"), { connections: 4 }),
    peer: "nginx",
  },
  list: {
    title: "CPU for `tools/list` of 2,000 tools",
    unit: "µs",
    measure: cpuPerAnswer(listCatalogue(), {
      connections: 4,
      path: "/catalogue",
      callsPerAnswer: 0,
    }),
    peer: "nginx",
    atMost: 3,
  },
  turn: {
    title: "CPU for an agent turn with two tool calls",
    unit: "µs",
    products: agentLoops,
    measure: cpuPerAnswer(agentTurn(), {
      connections: 16,
      path: "/office",
      callsPerAnswer: 2,
      warmUpSeconds: 5,
    }),
    peer: "node-sdks",
    atMost: 1 / 5,
  },
  file: {
    title: "CPU for storing and serving a 100 MiB file",
    unit: "ms",
    products: fileStores,
    measure: cpuOnce(storeAndServe(100 * mebibyte)),
    peer: "sqlite3",
    atMost: 2,
  },
  turns: {
    title: "Peak resident memory, 100 turns at once",
    unit: "MiB",
    products: agentLoops,
    measure: peakMemory(agentTurn(100), { connections: 100, path: "/office" }),
    atMost: 48,
  },
  slow: {
    title: "Peak resident memory, 32 slow readers of 16 MiB",
    unit: "MiB",
    measure: peakMemory(fetchProse("prose16"), { connections: 32, bytesPerSecond: 4 * mebibyte }),
    atMost: 16,
  },
  idle: { title: "Idle resident memory", unit: "MiB", measure: idleMemory, atMost: 12 },
  start: {
    title: "Start to first answered call",
    unit: "ms",
    measure: startTime,
    peer: "mcp-hub",
    atMost: 1 / 20,
  },
  binary: {
    title: "Binary",
    unit: "MiB",
    measure: ofPatchbayAlone(binaryMebibytes),
    atMost: sizeTargets.binaryBytes / mebibyte,
  },
  page: {
    title: "The page's first load, gzipped",
    unit: "KiB",
    measure: ofPatchbayAlone(pageKibibytes),
    atMost: sizeTargets.firstLoadBytes / 1024,
  },
};
