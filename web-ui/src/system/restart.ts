import { signal } from "@preact/signals";
import { api } from "../api/client.ts";
import { toast } from "../parts/toast.tsx";

export interface Restart {
  /** "trial" is an update that was under way when the page was opened. */
  cause: "reboot" | "update" | "trial" | "restore" | "reset";
  /** The run that is ending. */
  runId?: string;
  /** A board that is reset goes back to its first name and address. */
  mayMove?: boolean;
}

/** Set from the moment that Patchbay has agreed to start again, until the page is reloaded. */
export const restart = signal<Restart | undefined>(undefined);

/** What the restart before this load achieved, or "". */
export const restartOutcome = signal<string>(history.state?.restartOutcome ?? "");
history.replaceState(null, "");

/** Does something that makes Patchbay start again, and then shows the wait for it. */
export async function followRestart(plan: Restart, work: () => Promise<unknown>): Promise<void> {
  // Patchbay may have restarted since the page was loaded.
  const { runId } = await api.session.get();
  await work();
  restart.value = { ...plan, runId };
}

/** Loads the page that the new run serves, which may be of another version. */
export function reloadAfterRestart(outcome = "", address = location.hash): void {
  history.replaceState({ restartOutcome: outcome }, "", address);
  location.reload();
}

export function announceRestartOutcome(): void {
  if (restartOutcome.value) {
    toast(restartOutcome.value);
    restartOutcome.value = "";
  }
}
