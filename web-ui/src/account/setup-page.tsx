import { type Signal, useSignal } from "@preact/signals";
import { api } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { NewSecretFields } from "../parts/new-secret.tsx";
import { Deferred } from "../shell/deferred.tsx";
import { useAction } from "../state/action.ts";
import { BootFileProblem } from "../system/boot-file-problem.tsx";
import { Entrance } from "./entrance.tsx";
import { adoptSession } from "./session.ts";
import { SetupCodeField, tidyCode } from "./setup-code.tsx";

function AdministratorForm({ code }: { code: Signal<string> }) {
  const name = useSignal("");
  const password = useSignal("");
  const setUp = useAction(async () => {
    const session = await api.session.setUp({
      code: tidyCode(code.value),
      name: name.value.trim(),
      password: password.value,
    });
    adoptSession(session);
  });
  return (
    <Form action={setUp} submit="Create administrator">
      <SetupCodeField bind={code} />
      <TextField label="User name" autocomplete="username" bind={name} required />
      <NewSecretFields noun="password" label="Password" bind={password} />
    </Form>
  );
}

export function SetupPage() {
  const code = useSignal("");
  const isRestoring = useSignal(false);
  function toggle() {
    isRestoring.value = !isRestoring.value;
  }
  return (
    <Entrance title="Welcome to Patchbay">
      <BootFileProblem />
      {isRestoring.value ? (
        <>
          <p class="muted">Start from a backup, with its accounts, servers and chats.</p>
          <Deferred>{({ RestoreForm }) => <RestoreForm setupCode={code} />}</Deferred>
        </>
      ) : (
        <>
          <p class="muted">Create the administrator account to get started.</p>
          <AdministratorForm code={code} />
        </>
      )}
      <Button kind="quiet" onClick={toggle}>
        {isRestoring.value ? "Set up a new Patchbay instead" : "Restore a backup instead"}
      </Button>
    </Entrance>
  );
}
