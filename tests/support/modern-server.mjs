import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { textResult } from "./content.mjs";
import { listen } from "./http.mjs";
import { serveAsChild } from "./stdio.mjs";

/** Reports progress on a call of an SDK server, if the caller asked for it. */
export async function reportProgress({ mcpReq }, progress, total) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken !== undefined) {
    const params = { progressToken, progress, total };
    await mcpReq.notify({ method: "notifications/progress", params });
  }
}

/** The input schema of an SDK tool, from JSON Schema properties. */
export function takes(properties) {
  return fromJsonSchema({ type: "object", properties });
}

function registerTools(server, seen) {
  const message = { type: "string" };
  server.registerTool("echo", { inputSchema: takes({ message }) }, (args) => {
    return textResult(`Echo: ${args.message}`);
  });

  server.registerTool("hold", { inputSchema: takes({}) }, async (_args, context) => {
    seen.holds += 1;
    const aborted = once(context.mcpReq.signal, "abort");
    await reportProgress(context, 1, 2);
    await aborted;
    seen.cancellations += 1;
    return textResult("cancelled");
  });

  // Over HTTP, the SDK refuses this call unless Mcp-Param-Region agrees with the argument.
  const region = { type: "string", "x-mcp-header": "Region" };
  server.registerTool("locate", { inputSchema: takes({ region }) }, (args) => {
    return textResult(`Region: ${args.region}`);
  });

  const outputSchema = fromJsonSchema({ type: "array", items: { type: "integer" } });
  server.registerTool("primes", { outputSchema }, () => {
    return { ...textResult("[2,3,5]"), structuredContent: [2, 3, 5] };
  });
}

/** Serves the SDK servers that `factory` makes over HTTP, in the modern revision only. */
export async function serveModernHttp(factory) {
  const handler = createMcpHandler(factory, { legacy: "reject" });
  const listener = await listen(createServer(toNodeHandler(handler)));
  return {
    config: { url: `http://127.0.0.1:${listener.port}/mcp` },
    handler,
    async stop() {
      await handler.close();
      await listener.stop();
    },
  };
}

/** The same over "http" or "stdio". */
export function serveModern(transport, factory) {
  function onChildStart(socket) {
    serveStdio(factory, { legacy: "reject", transport: new StdioServerTransport(socket, socket) });
  }
  return transport === "http" ? serveModernHttp(factory) : serveAsChild(onChildStart);
}

/**
 * A modern-only server on the official SDK, over "http" or "stdio". Its tools are `echo`, `hold`
 * (reports progress, then waits to be cancelled; counted in `seen`), `locate` and `primes`.
 * `addTool(name)` adds one and announces it.
 */
export async function startModernServer(transport) {
  const seen = { holds: 0, cancellations: 0 };
  const added = [];
  let newest;
  function register(name) {
    newest.registerTool(name, {}, () => textResult(name));
  }
  function factory() {
    newest = new McpServer({ name: "modern-fixture", version: "1.2.3" });
    registerTools(newest, seen);
    added.forEach(register);
    return newest;
  }
  const served = await serveModern(transport, factory);
  function addTool(name) {
    added.push(name);
    if (transport === "http") {
      served.handler.notify.toolsChanged();
    } else {
      register(name);
    }
  }
  return { config: served.config, seen, addTool, stop: served.stop };
}
