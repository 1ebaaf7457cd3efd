import { useSignal } from "@preact/signals";
import type { Network } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { Choice } from "../parts/choice.tsx";
import { TextField } from "../parts/field.tsx";
import { Form } from "../parts/form.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction } from "../state/action.ts";
import { changedFields } from "../state/changes.ts";
import { useAppliance } from "../system/appliance.tsx";
import { netmaskOf } from "./ipv4.ts";
import { fieldsOf, readFields, usualPrefix } from "./static-address.ts";

const methods = [
  { value: "dhcp", label: "Automatic (DHCP)", hint: "Your router gives the board an address." },
  { value: "static", label: "Static", hint: "The board keeps the address that you give it." },
] as const;

const dhcp: Network = { address: "", gateway: "", dns: [] };

export function AddressForm({ saved }: { saved: Network }) {
  const { set } = useAppliance().machine;
  const initial = fieldsOf(saved);
  const method = useSignal<"dhcp" | "static">(saved.address ? "static" : "dhcp");
  const address = useSignal(initial.address);
  const netmask = useSignal(initial.netmask);
  const gateway = useSignal(initial.gateway);
  const dns = useSignal(initial.dns);
  const { network, problems } = readFields({
    address: address.value,
    netmask: netmask.value,
    gateway: gateway.value,
    dns: dns.value,
  });
  const apply = useAction(async () => {
    const wanted = method.value === "dhcp" ? dhcp : network;
    if (Object.keys(changedFields(saved, wanted)).length === 0) {
      toast("The board has these settings already.");
    } else {
      set(await api.machine.tryNetwork(wanted));
    }
  });
  return (
    <Form action={apply} submit="Apply">
      <Choice label="How the board gets its address" look="cards" options={methods} bind={method} />
      {method.value === "static" && (
        <div class="columns pairs">
          <TextField
            label="IP address"
            hint="Such as 192.168.1.50, or 192.168.1.50/24."
            problem={problems.address}
            bind={address}
          />
          <TextField
            label="Netmask or prefix"
            hint="Not needed if the address has one."
            placeholder={netmaskOf(usualPrefix)}
            problem={problems.netmask}
            bind={netmask}
          />
          <TextField
            label="Gateway"
            hint="Your router. Without it, Patchbay reaches only this network."
            problem={problems.gateway}
            bind={gateway}
          />
          <TextField
            label="DNS servers"
            hint="With commas between them."
            placeholder="The gateway"
            problem={problems.dns}
            bind={dns}
          />
        </div>
      )}
      <p class="muted">
        A change is undone after 5 minutes unless you confirm it at the new address, so a mistake
        cannot lock you out.
      </p>
    </Form>
  );
}
