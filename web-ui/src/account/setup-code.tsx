import type { Signal } from "@preact/signals";
import { TextField } from "../parts/field.tsx";

/** The code as Patchbay takes it, also in a header, whatever dashes it was pasted with. */
export function tidyCode(typed: string): string {
  return typed
    .trim()
    .toUpperCase()
    .replace(/[^ -~]/g, "-");
}

export function SetupCodeField({ bind }: { bind: Signal<string> }) {
  return (
    <TextField
      label="Setup code"
      hint="Patchbay prints it when it starts: look in its terminal or service log, or on the board's screen. On a board, patchbay.txt can also set it."
      placeholder="XXXX-XXXX-XXXX"
      bind={bind}
      code
      required
    />
  );
}
