// A server that takes grants, and the means to act for it while its call is open.
import assert from "node:assert/strict";
import { assertRefused } from "./api.mjs";
import { calling, callOf } from "./chat.mjs";
import { textResult, tool } from "./content.mjs";
import { outcomeOf } from "./files.mjs";
import { request } from "./http.mjs";
import { startMock } from "./mock.mjs";
import { waitFor } from "./wait.mjs";

export const filesExtension = "patchbay/files";

/** Each way in which a grant is delivered, as options for `startFileServer`. */
export const grantKinds = [
  { form: "binding", era: "legacy", transport: "json" },
  { form: "binding", era: "legacy", transport: "sse" },
  { form: "binding", era: "legacy", transport: "stdio" },
  { form: "meta", era: "modern", transport: "json" },
  { form: "meta", era: "legacy", transport: "events" },
  { form: "meta", era: "modern", transport: "stdio" },
];

/** A client of /files/v1. `fields` are what the server was given. */
export class Grant {
  constructor(fields) {
    assert.ok(fields?.token, `The server was given no grant: ${JSON.stringify(fields)}`);
    Object.assign(this, { fields, url: fields.url, token: fields.token });
    this.options = { ca: fields.ca_pem, headers: { authorization: `Bearer ${fields.token}` } };
  }

  /** The same grant, at the port that Patchbay has after a restart. */
  at(patchbay) {
    return new Grant({ ...this.fields, url: `${patchbay.url}/files/v1/` });
  }

  /** The whole response, whatever its status. `options` are those of `request`. */
  request(method, name, { headers, ...options } = {}) {
    return request(this.url + encodeURIComponent(name), {
      ...this.options,
      ...options,
      method,
      headers: { ...this.options.headers, ...headers },
    });
  }

  async read(name) {
    const { status, text } = await this.request("GET", name);
    assert.equal(status, 200, `Reading ${name} answered ${status} ${text}`);
    return text;
  }

  /** Writes a file, and gives `{name, link, mimeType, size}`. */
  async write(name, body, options) {
    const { status, text, json } = await this.request("PUT", name, { body, ...options });
    assert.equal(status, 201, `Writing ${name} answered ${status} ${text}`);
    return json;
  }

  async assertCannotRead(name) {
    assertCode(await this.request("GET", name), 404, "not_found");
  }

  async assertEnded() {
    assertCode(await this.request("GET", "any.txt"), 401, "unauthorized");
    assertCode(await this.request("PUT", "any.txt", { body: "late" }), 401, "unauthorized");
  }

  /** For an end that follows the answer to an API request, and need not precede it. */
  async ended() {
    await waitFor("the grant to end", async () => {
      return (await this.request("GET", "any.txt")).status === 401;
    });
    await this.assertEnded();
  }
}

/** Demands an error with this status and this code. */
export function assertCode(response, status, code, pattern) {
  assertRefused(response, status, pattern);
  assert.equal(response.json.error.code, code);
}

/**
 * A mock that takes grants in the `form` "meta", or "binding" through `bindingTool`. Other options
 * are the mock's. `grantOf(call)` is the grant that such a server would use for that call now.
 */
export async function startFileServer(options = {}) {
  const { form = "meta", bindingTool = "init_session", ...rest } = options;
  const mock = await startMock(rest);
  const bindings = new Map();
  if (form === "binding") {
    mock.tools.push(tool(bindingTool));
    mock.calls[bindingTool] = (call) => {
      bindings.set(call.session, call.params.arguments);
      call.say("Bound.");
    };
  } else {
    mock.capabilities[mock.era === "modern" ? "extensions" : "experimental"] = {
      [filesExtension]: {},
    };
  }
  function given({ session, params }) {
    return form === "binding" ? bindings.get(session) : params._meta?.[filesExtension];
  }
  return Object.assign(mock, { given, grantOf: (call) => new Grant(given(call)) });
}

/** Adds a trusted `startFileServer` as "peer". */
export function addFileServer(t, gateway, options, settings) {
  return gateway.add(t, "peer", startFileServer(options), { isTrusted: true, ...settings });
}

/**
 * Starts a turn in which the model calls `hold`, and waits until the server has the call. `over()`
 * waits for the turn's `outcomeOf`, and `finish(result)` answers the call first.
 */
export async function holdCall({ provider, chat }, server, args = {}) {
  provider.script(calling(callOf("hold", args)));
  const turn = await chat.start("Go");
  const call = await server.held();
  const over = async () => outcomeOf(await turn.over(), provider);
  function finish(result = textResult("Finished.")) {
    call.result(result);
    return over();
  }
  const grant = server.given?.(call) && server.grantOf(call);
  return { turn, call, grant, over, finish };
}

/** A result that is only this structure. */
export function structured(structuredContent) {
  return { content: [], structuredContent };
}
