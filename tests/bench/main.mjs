// Measures Patchbay beside its peers, and prints a table. docs/performance.md has the method
// and the options. A wrong answer fails the run; a missed target is only reported.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Process } from "../support/process.mjs";
import { describeHost, leaveProductCore, requirePrivateNetwork } from "./host.mjs";
import { report } from "./report.mjs";
import { agentLoops, fileStores, gateways, rows } from "./rows.mjs";

const allProducts = { ...gateways, ...agentLoops, ...fileStores };

const { values: options } = parseArgs({
  options: {
    rows: { type: "string", default: Object.keys(rows).join() },
    products: { type: "string", default: Object.keys(allProducts).join() },
    rounds: { type: "string", default: "5" },
    seconds: { type: "string", default: "1" },
  },
});

function chosenNames(option, table) {
  const names = options[option].split(",");
  if (!names.every((name) => Object.hasOwn(table, name))) {
    throw new Error(`--${option} takes some of: ${Object.keys(table).join()}`);
  }
  return names;
}

function positiveNumber(option) {
  const value = Number(options[option]);
  if (!(value > 0 && value <= 100)) {
    throw new Error(`--${option} takes a number above 0, up to 100`);
  }
  return value;
}

const rowNames = chosenNames("rows", rows);
const productNames = chosenNames("products", allProducts);
const settings = {
  rounds: positiveNumber("rounds"),
  seconds: positiveNumber("seconds"),
};

/** A row's figure for each chosen product, by name: none for one that it does not measure. */
async function figuresOf({ measure, products: able = gateways }, upstream) {
  const names = productNames.filter((name) => Object.hasOwn(able, name));
  const products = names.map((name) => able[name]);
  const figures = await measure({ ...settings, products, upstream });
  return Object.fromEntries(productNames.map((name) => [name, figures[names.indexOf(name)]]));
}

requirePrivateNetwork();
leaveProductCore();
const upstream = new Process([process.execPath, join(import.meta.dirname, "upstream.mjs")]);
try {
  const [, port] = await upstream.waitForOutput(/^port (\d+)\n/m);
  const results = [];
  for (const row of rowNames.map((name) => rows[name])) {
    console.error(row.title);
    results.push([row, await figuresOf(row, `http://127.0.0.1:${port}`)]);
  }
  console.log(`\n${report(productNames, results)}\n\n${describeHost()}`);
} finally {
  await upstream.stop();
}
