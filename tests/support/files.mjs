// A chat's files, as its user handles them through the API.
import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { calling, chatWithFake } from "./chat.mjs";
import { request } from "./http.mjs";

export const mebibyte = 2 ** 20;

/** The whole response to an upload, whatever its status. `options` are those of `request`. */
export function tryUpload({ api, path }, name, body, { headers, ...options } = {}) {
  return request(`${api.url}/api/v1${path}/files?name=${encodeURIComponent(name)}`, {
    ...api.options,
    ...options,
    method: "POST",
    headers: { ...api.options.headers, ...headers },
    body,
  });
}

/** Uploads bytes, a text or a stream, and gives the chat file. */
export async function upload(chat, name, body, options) {
  const { status, text, json } = await tryUpload(chat, name, body, options);
  assert.equal(status, 201, `The upload of ${name} answered ${status} ${text}`);
  return json;
}

/** A body that has begun with these bytes, for the test to end or to destroy. */
export function unfinishedBody(bytes = "") {
  const body = new PassThrough();
  body.write(bytes);
  return body;
}

export async function listFiles({ api, path }) {
  const { files } = await api.get(`${path}/files`);
  return files;
}

export async function fileNames(chat) {
  const files = await listFiles(chat);
  return files.map(({ name }) => name);
}

export function deleteFile({ api, path }, { id }) {
  return api.delete(`${path}/files/${id}`);
}

export async function download(chat, { id }) {
  const response = await chat.open(`/files/${id}`);
  assert.equal(response.statusCode, 200);
  return { headers: response.headers, bytes: await buffer(response) };
}

/** Demands that a file downloads as these bytes or this text, and gives the response's headers. */
export async function assertHolds(chat, file, content) {
  const { headers, bytes } = await download(chat, file);
  assert.ok(bytes.equals(Buffer.from(content)), `The file ${file.name} was changed`);
  assert.equal(file.size, bytes.length);
  return headers;
}

/** As `chatWithFake`, with `contents` uploaded and not yet sent. `files` has them by name. */
export async function chatWithFiles(t, api, contents = {}, options = {}, settings = {}) {
  const fake = await chatWithFake(t, api, options, settings);
  const files = {};
  for (const [name, content] of Object.entries(contents)) {
    files[name] = await upload(fake.chat, name, content);
  }
  return { ...fake, files };
}

/** The `card` of a finished turn's first call, and what the model was `told` of it. */
export function outcomeOf(turn, provider) {
  assert.equal(turn.answer?.state, "done", JSON.stringify(turn.messages));
  return { turn, card: turn.calls[0], told: provider.lastRequest.results[0].text };
}

/** Runs a turn in which the model makes one call, and gives its `outcomeOf`. */
export async function runCall({ provider, chat }, call) {
  provider.script(calling(call));
  return outcomeOf(await chat.say("Go"), provider);
}

/** The files on a tool message. */
export function filesOn({ content }) {
  return content.flatMap(({ file }) => file ?? []);
}

/** A tool message as it is stored now. */
export async function reread(chat, { id }) {
  const messages = await chat.messages();
  return messages.find((message) => message.id === id);
}
