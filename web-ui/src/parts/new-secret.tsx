import { type Signal, useSignal } from "@preact/signals";
import { PasswordField } from "./field.tsx";

const shortest = 10;

interface NewSecretProps {
  noun: "password" | "passphrase";
  label: string;
  bind: Signal<string>;
  /** One is saved already, and blank fields keep it. */
  isSaved?: boolean;
}

/** Two fields for a new password or passphrase, which must agree. */
export function NewSecretFields({ noun, label, bind, isSaved }: NewSecretProps) {
  const repeated = useSignal("");
  const isKept = isSaved && bind.value === "";
  const isTooShort = !isKept && [...bind.value].length < shortest;
  const placeholder = isSaved ? "Unchanged" : undefined;
  return (
    <>
      <PasswordField
        label={label}
        hint={`At least ${shortest} characters.`}
        problem={isTooShort ? `This ${noun} is too short.` : ""}
        placeholder={placeholder}
        bind={bind}
        isNew
      />
      <PasswordField
        label={`Repeat the ${noun}`}
        problem={repeated.value === bind.value ? "" : `The two ${noun}s differ.`}
        placeholder={placeholder}
        bind={repeated}
        isNew
      />
    </>
  );
}
