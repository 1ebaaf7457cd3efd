import { signal } from "@preact/signals";
import { asRecord, asText } from "../text/shape.ts";
import type { Session } from "./types.ts";
import { sendFile, type UploadContent } from "./upload.ts";

/** Who is signed in. Undefined until Patchbay has answered. */
export const session = signal<Session | undefined>(undefined);

/** True from the moment Patchbay stops accepting the session until the user signs in again. */
export const sessionExpired = signal(false);

export const apiRoot = "/api/v1";

/** A failure of the connection, as against a refusal. */
export class NoAnswer extends Error {}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

interface Content {
  /** JSON text, sent as it is. */
  body?: string;
  upload?: UploadContent;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

async function send(method: Method, path: string, content: Content): Promise<Response> {
  const { body, upload, signal } = content;
  const url = `${apiRoot}${path}`;
  const headers = new Headers(content.headers);
  if (body !== undefined) {
    headers.set("Content-Type", "application/json");
  }
  const csrfToken = session.peek()?.csrfToken;
  if (method !== "GET" && csrfToken) {
    headers.set("X-CSRF-Token", csrfToken);
  }
  if (upload) {
    return sendFile(method, url, headers, upload);
  }
  try {
    return await fetch(url, { method, headers, body, signal, cache: "no-store" });
  } catch (cause) {
    throw new NoAnswer("Patchbay does not answer. Check that it is running.", { cause });
  }
}

/** Signing in from another tab replaces the cookie, and with it the CSRF token. */
async function adoptNewerSession(): Promise<boolean> {
  const current = await request<Session>("GET", "/session");
  if (current.user === null || current.csrfToken === session.peek()?.csrfToken) {
    return false;
  }
  session.value = current;
  return true;
}

async function failureMessage(response: Response): Promise<string> {
  const body: unknown = await response.json().catch(() => undefined);
  const message = asText(asRecord(asRecord(body).error).message);
  return message || `Patchbay answered with status ${response.status}.`;
}

/** Returns a successful response, or throws an Error whose message is fit to show. */
export async function exchange(method: Method, path: string, content: Content): Promise<Response> {
  let response = await send(method, path, content);
  if (response.status === 403 && method !== "GET" && (await adoptNewerSession())) {
    response = await send(method, path, content);
  }
  if (response.status === 401 && session.peek()?.user) {
    sessionExpired.value = true;
  }
  if (!response.ok) {
    throw new Error(await failureMessage(response));
  }
  return response;
}

/** An exchange of JSON values. An answer without content gives undefined. */
export async function request<T = void>(method: Method, path: string, input?: object): Promise<T> {
  const response = await exchange(method, path, { body: input && JSON.stringify(input) });
  return (response.status === 204 ? undefined : await response.json()) as T;
}
