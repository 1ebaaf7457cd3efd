import { useSignal } from "@preact/signals";
import { api } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Form } from "../parts/form.tsx";
import { NewSecretFields } from "../parts/new-secret.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { Entrance } from "./entrance.tsx";
import { adoptSession } from "./session.ts";
import { SetupCodeField, tidyCode } from "./setup-code.tsx";
import { SignInPage } from "./sign-in.tsx";

export function PasswordResetPage() {
  const code = useSignal("");
  const password = useSignal("");
  const isDeclined = useSignal(false);
  const reset = useAction(async () => {
    const input = { code: tidyCode(code.value), password: password.value };
    const session = await api.session.resetPassword(input);
    adoptSession(session);
    toast(`The password of ${session.user?.name} is changed.`);
  });
  function decline() {
    isDeclined.value = true;
  }
  if (isDeclined.value) {
    return <SignInPage />;
  }
  return (
    <Entrance title="Choose a new password">
      <p class="muted">
        <code>patchbay.txt</code> asks to reset the administrator's password. Nothing else changes.
      </p>
      <Form action={reset} submit="Set the password">
        <SetupCodeField bind={code} />
        <NewSecretFields noun="password" label="New password" bind={password} />
      </Form>
      <Button kind="quiet" onClick={decline}>
        Sign in instead
      </Button>
    </Entrance>
  );
}
