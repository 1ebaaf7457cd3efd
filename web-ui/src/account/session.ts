import { batch } from "@preact/signals";
import { api } from "../api/client.ts";
import { session, sessionExpired } from "../api/request.ts";
import type { Session } from "../api/types.ts";

export function adoptSession(current: Session): void {
  batch(() => {
    session.value = current;
    sessionExpired.value = false;
  });
}

export function forgetSession(): void {
  const current = session.peek();
  if (current) {
    adoptSession({ ...current, user: null, csrfToken: null });
  }
}

export async function loadSession(): Promise<void> {
  adoptSession(await api.session.get());
}

export async function signOut(): Promise<void> {
  try {
    await api.session.signOut();
  } catch (error) {
    // A session that has already ended is as good as one that ends now.
    if (!sessionExpired.peek()) {
      throw error;
    }
  }
  forgetSession();
}
