import { href } from "../shell/route.ts";

/** The addresses under System. */
export const links = {
  overview: href("system"),
  network: href("system", "network"),
  updates: href("system", "updates"),
  backup: href("system", "backup"),
  log: href("system", "log"),
};

/** This Patchbay's origin under another name or address. */
export function originAt(host: string): string {
  return `https://${host}${location.port && `:${location.port}`}`;
}
