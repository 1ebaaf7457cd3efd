import { useSignal } from "@preact/signals";
import type { Schedule } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { NumberField, SelectField, TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { NewSecretFields } from "../parts/new-secret.tsx";
import { SwitchField } from "../parts/switch.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { useAppliance } from "../system/appliance.tsx";
import { hourOptions } from "./hours.ts";

export function ScheduleForm({ saved }: { saved: Schedule }) {
  const { machine, schedule } = useAppliance();
  const isBoard = Boolean(machine.data);
  const isOn = useSignal(saved.destination !== "");
  const folder = useSignal(saved.destination);
  const hour = useSignal(String(saved.hourUtc));
  const keep = useSignal(String(saved.keep));
  const passphrase = useSignal("");
  const saves = useSignal(0);

  const save = useAction(async () => {
    const wanted = {
      destination: isBoard ? "usb" : folder.value.trim(),
      hourUtc: Number(hour.value),
      keep: Number(keep.value),
      passphrase: passphrase.value || undefined,
    };
    schedule.set(await api.schedule.change(isOn.value ? wanted : { destination: "" }));
    passphrase.value = "";
    saves.value += 1;
    toast(isOn.value ? "Schedule saved." : "Daily backups are off.");
  });

  return (
    <Form action={save} submit="Save">
      <SwitchField
        label={isBoard ? "Back up to a USB stick" : "Back up to a folder"}
        hint={
          isBoard
            ? "Leave a stick with FAT, exFAT or ext4 in the board. Its other files are not touched."
            : "Best on another disk, or on a network share."
        }
        bind={isOn}
      />
      {isOn.value && !isBoard && (
        <TextField
          label="Folder"
          hint="Its full path on the machine that runs Patchbay. It must exist."
          placeholder="/mnt/backups"
          problem={folder.value.trim().startsWith("/") ? "" : "Give a path that starts with /."}
          bind={folder}
          code
        />
      )}
      {isOn.value && (
        <div class="columns pairs">
          <SelectField
            label="Every day at"
            hint="In your time zone. It shifts when the clocks change."
            options={hourOptions()}
            bind={hour}
          />
          <NumberField
            label="Keep the newest"
            hint="Older ones are deleted."
            unit="backups"
            min={1}
            max={365}
            bind={keep}
            required
          />
          <NewSecretFields
            key={saves.value}
            noun="passphrase"
            label="Passphrase"
            isSaved={saved.hasPassphrase}
            bind={passphrase}
          />
        </div>
      )}
    </Form>
  );
}
