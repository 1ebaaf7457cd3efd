// The wire types of the board, its updates and the backups.

export interface Network {
  /** With its prefix, or "" for DHCP. */
  address: string;
  gateway: string;
  dns: string[];
}

export interface MachineInput {
  hostName: string;
  /** "" leaves the choice to the network. */
  timeServer: string;
  time: number;
}

export interface Machine extends Omit<MachineInput, "time"> {
  timeIsSynchronized: boolean;
  addresses: string[];
  network: Network;
  pendingNetwork: { network: Network; secondsLeft: number } | null;
  bootFileProblem: string | null;
  /** Added by the client: when this arrived, by this computer's clock. */
  readAt: number;
}

export interface Slot {
  name: string;
  version: string | null;
  state: "running" | "previous" | "empty" | "pending" | "failed";
}

export interface Install {
  state: "writing" | "checking" | "installed" | "refused";
  version: string | null;
  doneBytes: number;
  /** 0 until it is known. */
  totalBytes: number;
  error: string | null;
}

export interface Firmware {
  board: string;
  version: string;
  securityCounter: number;
  trustedKeys: string[];
  slots: Slot[];
  lastUpdate: { outcome: "confirmed" | "failed"; version: string; reason: string | null } | null;
  install: Install | null;
}

export interface ScheduleInput {
  /** "" for none, "usb" or a folder. */
  destination: string;
  hourUtc: number;
  keep: number;
  passphrase: string;
}

export interface Schedule extends Omit<ScheduleInput, "passphrase"> {
  hasPassphrase: boolean;
  isRunning: boolean;
  lastSuccess: { time: number; file: string; bytes: number } | null;
  lastFailure: { time: number; message: string } | null;
}

export interface BackupKeys {
  passphrase: string;
  /** Before setup, this stands in for a sign-in. */
  setupCode?: string;
}

export interface BackupSummary {
  createdAt: number;
  version: string;
  bytes: number;
}
