// The requests that are measured. Each takes a product and one of its callers, and checks the
// whole answer.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { textOf } from "../support/content.mjs";
import { results, toolLists } from "./payloads.mjs";
import { answerOf, promptOf } from "./turn-script.mjs";

let echoes = 0;
let orders = 100_000;

function call(product, caller, name, args) {
  return caller.request("tools/call", { name: product.toolName(name), arguments: args });
}

/** A call whose answer is like no other's. */
export function echo(name) {
  return async (product, caller) => {
    echoes += 1;
    const message = `This is small call number ${echoes}.`;
    assert.equal(textOf(await call(product, caller, name, { message })), message);
  };
}

// These use assert.ok, because the report of assert.equal would hold both large values.
export function fetchProse(name) {
  return async (product, caller) => {
    const result = await call(product, caller, name, {});
    assert.ok(textOf(result) === textOf(results[name]), `The text of ${name} was changed`);
  };
}

export function fetchRecords(name) {
  const expected = JSON.stringify(results[name].structuredContent);
  return async (product, caller) => {
    const { structuredContent } = await call(product, caller, name, {});
    assert.ok(JSON.stringify(structuredContent) === expected, `The data of ${name} was changed`);
  };
}

export function listCatalogue() {
  const catalogue = toolLists["/catalogue"];
  const schema = JSON.stringify(catalogue[0].inputSchema);
  return async (product, caller) => {
    const { tools } = await caller.request("tools/list");
    assert.equal(tools.length, catalogue.length);
    const listed = new Map(tools.map((tool) => [tool.name, tool]));
    for (const { name, description } of catalogue) {
      const tool = listed.get(product.toolName(name));
      assert.equal(tool?.description, description);
      assert.equal(JSON.stringify(tool.inputSchema), schema);
    }
  };
}

/** A turn whose answer is like no other's, and comes once `group` turns wait for theirs. */
export function agentTurn(group = 1) {
  return async (_, caller) => {
    orders += 1;
    const order = orders;
    assert.equal(await caller.ask(promptOf(order, group)), answerOf(order));
  };
}

/** Stores a file and reads it back. Every product gets the same random bytes. */
export function storeAndServe(size) {
  let bytes;
  return async (_, caller) => {
    bytes ??= randomBytes(size);
    assert.ok(bytes.equals(await caller.storeAndServe(bytes)), "The file was changed");
  };
}
