import assert from "node:assert/strict";
import { request } from "./http.mjs";

/** The API path of one server, or of an action on it. */
export function serverPath(name, action) {
  const path = `/servers/${encodeURIComponent(name)}`;
  return action ? `${path}/${action}` : path;
}

/** Demands an API error with this status, whose message matches `pattern`. */
export function assertRefused(response, status, pattern = /\w/) {
  assert.equal(response.status, status, `Expected ${status}: ${response.status} ${response.text}`);
  assert.match(response.json.error.message, pattern);
}

/** A client of /api/v1. `get`, `post`, `put`, `patch` and `delete` demand success and give JSON. */
export class Api {
  /** `options` are those of `request`, and go with every request. */
  constructor(url, options = {}) {
    this.url = url;
    this.options = options;
  }

  /** The same client with more headers; `undefined` removes one. */
  withHeaders(headers) {
    return new Api(this.url, { ...this.options, headers: { ...this.options.headers, ...headers } });
  }

  withToken(token) {
    return this.withHeaders({ authorization: `Bearer ${token}` });
  }

  /** The client that a browser is after this answer to setup or sign-in. */
  withSession(response) {
    assert.ok(response.status < 300, `No session: ${response.status} ${response.text}`);
    const [cookie] = response.headers["set-cookie"][0].split(";");
    return this.withHeaders({ cookie, "x-csrf-token": response.json.csrfToken });
  }

  /** The whole response, whatever its status. A string body is sent as it is. */
  request(method, path, body) {
    const type = body === undefined ? undefined : "application/json";
    return request(`${this.url}/api/v1${path}`, {
      ...this.options,
      method,
      headers: { "content-type": type, ...this.options.headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  }

  /** The whole response to a POST of bytes or a stream. `options` are those of `request`. */
  send(path, body, { headers, ...options } = {}) {
    return request(`${this.url}/api/v1${path}`, {
      ...this.options,
      ...options,
      method: "POST",
      headers: { ...this.options.headers, ...headers },
      body,
    });
  }

  async #succeed(method, path, body) {
    const { status, text, json } = await this.request(method, path, body);
    assert.ok(status < 300, `${method} ${path} answered ${status} ${text}`);
    return json;
  }

  get(path) {
    return this.#succeed("GET", path);
  }

  post(path, body) {
    return this.#succeed("POST", path, body);
  }

  put(path, body) {
    return this.#succeed("PUT", path, body);
  }

  patch(path, body) {
    return this.#succeed("PATCH", path, body);
  }

  delete(path) {
    return this.#succeed("DELETE", path);
  }
}
