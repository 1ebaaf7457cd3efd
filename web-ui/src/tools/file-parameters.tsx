import { type Signal, signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api } from "../api/client.ts";
import type { FileDelivery, FileForm, Server, Tool } from "../api/types.ts";
import { Button } from "../parts/button.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { type Option, SelectField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { Paged } from "../parts/paged.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { shorten } from "../text/format.ts";

const forms: Record<FileForm, string> = {
  name: "the name, unchanged",
  path: "a path to a copy",
  link: "a short-lived link",
  base64: "the content in base64",
};

/** Names come from a server, and may be those of an object's inherited members. */
function chosenForms(server: Server, tool: Tool): Map<string, FileForm> {
  const chosen = new Map(Object.entries(server.fileParameters)).get(tool.name);
  return new Map(Object.entries(chosen ?? {}));
}

/** "Chat files: image gets a path to a copy", or "" if every name stays a name. */
export function describeFileParameters(server: Server, tool: Tool): string {
  const chosen = chosenForms(server, tool);
  const swaps = Object.entries(tool.fileParameters).flatMap(([parameter, automatic]) => {
    const form = chosen.get(parameter) ?? automatic;
    return form === "name" ? [] : `“${parameter}” gets ${forms[form]}`;
  });
  return swaps.length > 0 ? shorten(`Chat files: ${swaps.join("; ")}.`, 400) : "";
}

export function DeliveryNote({ delivery }: { delivery: FileDelivery }) {
  if (delivery === "arguments") {
    return null;
  }
  return <p class="muted">This server takes chat files by itself, so there is nothing to set.</p>;
}

interface Setting {
  parameter: string;
  automatic: FileForm;
  /** "" leaves it to Patchbay. */
  choice: Signal<FileForm | "">;
}

function SettingField({ setting, isRemote }: { setting: Setting; isRemote: boolean }) {
  const { parameter, automatic, choice } = setting;
  const options: Option<FileForm | "">[] = [
    { value: "", label: `Automatic: ${forms[automatic]}` },
    ...Object.entries(forms).map(([form, text]) => ({
      value: form as FileForm,
      label: `Always ${text}`,
    })),
  ];
  const isUnreachable = isRemote && (choice.value || automatic) === "path";
  const hint = isUnreachable && "Only a command can be given a path. This server gets the name.";
  return <SelectField label={shorten(parameter, 200)} {...{ options, hint }} bind={choice} />;
}

interface DialogProps {
  server: Server;
  tool: Tool;
  onChanged: (server: Server) => void;
  onClose: () => void;
}

/** What each string parameter of a tool gets when a model gives it the name of a chat's file. */
export function FileParametersDialog({ server, tool, onChanged, onClose }: DialogProps) {
  const [settings] = useState<Setting[]>(() => {
    const chosen = chosenForms(server, tool);
    return Object.entries(tool.fileParameters).map(([parameter, automatic]) => {
      return { parameter, automatic, choice: signal(chosen.get(parameter) ?? "") };
    });
  });

  const save = useAction(async () => {
    const chosen = settings.filter(({ choice }) => choice.value !== "");
    const own = Object.fromEntries(
      chosen.map(({ parameter, choice }) => [parameter, choice.value]),
    );
    // The API replaces the choices for all tools, so the others come from a fresh copy.
    const current = await api.servers.get(server.name);
    const others = Object.entries(current.fileParameters).filter(([name]) => name !== tool.name);
    const all = chosen.length > 0 ? [...others, [tool.name, own]] : others;
    onChanged(await api.servers.change(server.name, { fileParameters: Object.fromEntries(all) }));
    toast("Saved.");
    onClose();
  });

  return (
    <Dialog title={`Files for ${shorten(tool.name, 100)}`} onClose={onClose}>
      <Form action={save} submit="Save" others={<Button onClick={onClose}>Cancel</Button>}>
        <p>When the model names one of a chat's files, what should each parameter get instead?</p>
        <Paged items={settings}>
          {(shown) =>
            shown.map((setting) => (
              <SettingField key={setting.parameter} setting={setting} isRemote={!!server.url} />
            ))
          }
        </Paged>
      </Form>
    </Dialog>
  );
}
