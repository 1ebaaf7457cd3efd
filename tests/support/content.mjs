/** A tool result with one text block. */
export function textResult(text) {
  return { content: [{ type: "text", text }] };
}

/** The text of a tool result's first block. */
export function textOf(result) {
  return result.content[0].text;
}

/** A picture of one pixel. Decoders ignore what follows its end. */
export const pixel = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** The smallest valid definition of a tool. */
export function tool(name) {
  return { name, description: `The ${name} tool.`, inputSchema: { type: "object" } };
}
