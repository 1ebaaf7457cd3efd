// Addresses and netmasks as people type them. Each parser gives undefined for what it cannot read.

function octetsOf(text: string): number[] | undefined {
  const octets = text.trim().split(".");
  const isValid =
    octets.length === 4 && octets.every((o) => /^\d{1,3}$/.test(o) && Number(o) < 256);
  return isValid ? octets.map(Number) : undefined;
}

/** Without the leading zeros that labels and routers like to show. */
export function parseAddress(text: string): string | undefined {
  return octetsOf(text)?.join(".");
}

export function netmaskOf(prefix: number): string {
  const mask = 2 ** 32 - 2 ** (32 - prefix);
  return [24, 16, 8, 0].map((shift) => (mask >>> shift) & 255).join(".");
}

const prefixes = Array.from({ length: 32 }, (_unused, index) => index + 1);

/** "24", "/24" and "255.255.255.0" are all 24. */
export function parsePrefix(text: string): number | undefined {
  const bare = text.replace(/^\s*\//, "").trim();
  const netmask = parseAddress(bare);
  return prefixes.find((prefix) => String(prefix) === bare || netmaskOf(prefix) === netmask);
}
