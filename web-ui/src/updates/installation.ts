// The update that this tab has started. It goes on while another page is shown.
import { signal } from "@preact/signals";
import { api } from "../api/client.ts";
import { askBeforeLeaving } from "../state/leaving.ts";
import { followRestart } from "../system/restart.ts";
import { messageOf } from "../text/format.ts";

export const installPollMs = 500;

/** A fetch is given up on, though not stopped, after this many reads in a row have failed. */
const mostFailedReads = 10;

export interface Installation {
  cancellation: AbortController;
  /** Only of an upload. */
  upload?: { sentBytes: number; totalBytes: number };
}

export const installation = signal<Installation | undefined>(undefined);

/** How the last one ended, if not with a reboot. */
export const setback = signal<{ isCancelled: boolean; message: string } | undefined>(undefined);

export function rebootIntoUpdate(): Promise<void> {
  return followRestart({ cause: "update" }, api.machine.reboot);
}

async function upload(file: File, cancellation: AbortController) {
  function onProgress(sentBytes: number) {
    installation.value = { cancellation, upload: { sentBytes, totalBytes: file.size } };
  }
  onProgress(0);
  await api.firmware.upload({ file, onProgress, signal: cancellation.signal });
}

async function fetchFrom(url: string, { signal }: AbortController) {
  let { install } = await api.firmware.fetch(url);
  let failedReads = 0;
  while (install?.state === "writing" || install?.state === "checking") {
    await new Promise((resolve) => setTimeout(resolve, installPollMs));
    signal.throwIfAborted();
    try {
      ({ install } = await api.firmware.get());
      failedReads = 0;
    } catch (error) {
      failedReads += 1;
      if (failedReads === mostFailedReads) {
        throw error;
      }
    }
  }
  if (install?.state !== "installed") {
    throw new Error(install?.error ?? "Patchbay restarted before the update was written.");
  }
}

/**
 * Never rejects. The page asks for the reboot itself, once it has seen the update installed: it
 * could not tell a reboot that Patchbay began from a connection that broke.
 */
export async function install(source: File | string): Promise<void> {
  const cancellation = new AbortController();
  const allowLeaving = askBeforeLeaving();
  setback.value = undefined;
  installation.value = { cancellation };
  try {
    await (source instanceof File ? upload(source, cancellation) : fetchFrom(source, cancellation));
    cancellation.signal.throwIfAborted();
    await rebootIntoUpdate();
  } catch (error) {
    setback.value = { isCancelled: cancellation.signal.aborted, message: messageOf(error) };
  } finally {
    allowLeaving();
    installation.value = undefined;
  }
}

/** Also stops one that was started elsewhere. */
export async function cancelInstall(): Promise<void> {
  installation.peek()?.cancellation.abort();
  await api.firmware.cancel();
  setback.value = { isCancelled: true, message: "" };
}
