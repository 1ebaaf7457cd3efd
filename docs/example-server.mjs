// An MCP server that compresses a chat file, streaming it in and out. own-server.md explains it.
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const extension = "patchbay/files";

class Failure extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

async function transfer(grant, method, name, body) {
  const response = await fetch(grant.url + encodeURIComponent(name), {
    method,
    headers: { authorization: `Bearer ${grant.token}` },
    body,
    duplex: "half",
    // Otherwise fetch keeps the whole body in memory, to be able to send it again.
    redirect: "error",
  });
  if (!response.ok) {
    throw new Failure((await response.json()).error);
  }
  return response;
}

async function compress({ file }, grant) {
  if (!grant) {
    throw new Failure({ code: "no_grant", message: "This tool works only in a Patchbay chat." });
  }
  const original = await transfer(grant, "GET", file);
  const compressed = original.body.pipeThrough(new CompressionStream("gzip"));
  const saved = await transfer(grant, "PUT", `${file}.gz`, compressed);
  const { name, link, mimeType, size } = await saved.json();
  const message = `Compressed ${file} to ${name}, ${size} bytes.`;
  return {
    content: [
      { type: "text", text: message },
      { type: "resource_link", uri: link, name, mimeType, size },
    ],
    structuredContent: { status: "done", message },
  };
}

function failed(error) {
  const code = error instanceof Failure ? error.code : "internal";
  return {
    isError: true,
    content: [{ type: "text", text: error.message }],
    structuredContent: { status: "failed", error: { code, message: error.message } },
  };
}

const definition = {
  description: "Compresses a file of this chat with gzip, and adds the result to the chat.",
  inputSchema: fromJsonSchema({
    type: "object",
    properties: { file: { type: "string", description: "The name of a file in this chat." } },
    required: ["file"],
  }),
};

serveStdio(() => {
  const capabilities = { extensions: { [extension]: {} } };
  const server = new McpServer({ name: "compressor", version: "1.0.0" }, { capabilities });
  server.registerTool("compress", definition, (args, { mcpReq }) => {
    return compress(args, mcpReq._meta?.[extension]).catch(failed);
  });
  return server;
});
