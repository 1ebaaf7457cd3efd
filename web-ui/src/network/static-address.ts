import type { Network } from "../api/appliance-types.ts";
import { netmaskOf, parseAddress, parsePrefix } from "./ipv4.ts";

export const usualPrefix = 24;

/** The text of each field of the form, or the problem with each. */
export type StaticFields = Record<"address" | "netmask" | "gateway" | "dns", string>;

export function fieldsOf({ address, gateway, dns }: Network): StaticFields {
  const [host = "", prefix] = address.split("/");
  const netmask = prefix ? netmaskOf(Number(prefix)) : "";
  return { address: host, netmask, gateway, dns: dns.join(", ") };
}

function readAddress(fields: StaticFields) {
  const [, host = "", suffix] = /^([^\s/]*)(.*)$/.exec(fields.address.trim()) ?? [];
  const address = parseAddress(host);
  const given = [suffix, fields.netmask.trim()].map((text) => (text ? parsePrefix(text) : null));
  const [attached, separate] = given;
  const problems = { address: "", netmask: "" };
  if (!address || attached === undefined) {
    problems.address = "Give an address such as 192.168.1.50, or 192.168.1.50/24.";
  }
  if (separate === undefined) {
    problems.netmask = "Give a netmask such as 255.255.255.0, or a prefix such as 24.";
  } else if (attached && separate && attached !== separate) {
    problems.netmask = `The address ends in /${attached}, which is ${netmaskOf(attached)}.`;
  }
  return { address: `${address}/${attached ?? separate ?? usualPrefix}`, problems };
}

/** The network counts only if there are no problems. Patchbay checks that its parts fit. */
export function readFields(fields: StaticFields): { network: Network; problems: StaticFields } {
  const { address, problems } = readAddress(fields);
  const gateway = fields.gateway.trim() && parseAddress(fields.gateway);
  const typedServers = fields.dns.split(/[\s,;]+/).filter(Boolean);
  const servers = typedServers.flatMap((text) => parseAddress(text) ?? []);
  const dns = servers.length === 0 && gateway ? [gateway] : servers;
  return {
    network: { address, gateway: gateway ?? "", dns },
    problems: {
      ...problems,
      gateway: gateway === undefined ? "Give an address such as 192.168.1.1." : "",
      dns: servers.length < typedServers.length ? "Give addresses, with commas between them." : "",
    },
  };
}
