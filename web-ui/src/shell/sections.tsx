import type { ComponentType } from "preact";
import { AgentsSection } from "../agents/agents-section.tsx";
import { ChatSection } from "../chat/chat-section.tsx";
import { ConnectPage } from "../connect/connect-page.tsx";
import type { IconName } from "../parts/icon.tsx";
import { ProvidersSection } from "../providers/providers-section.tsx";
import { ServersSection } from "../servers/servers-section.tsx";
import { SettingsPage } from "../settings/settings-page.tsx";
import { Deferred } from "./deferred.tsx";

export interface Section {
  /** The first segment of its addresses. The view gets the others. */
  path: string;
  label: string;
  icon: IconName;
  View: ComponentType<{ segments: string[] }>;
}

function SystemSection({ segments }: { segments: string[] }) {
  return <Deferred class="page">{({ SystemPage }) => <SystemPage segments={segments} />}</Deferred>;
}

/** The navigation, in order. */
export const sections: Section[] = [
  { path: "chat", label: "Chat", icon: "chat", View: ChatSection },
  { path: "agents", label: "Agents", icon: "agent", View: AgentsSection },
  { path: "servers", label: "Servers", icon: "servers", View: ServersSection },
  { path: "providers", label: "Providers", icon: "model", View: ProvidersSection },
  { path: "connect", label: "Connect", icon: "plug", View: ConnectPage },
  { path: "settings", label: "Settings", icon: "settings", View: SettingsPage },
  { path: "system", label: "System", icon: "chip", View: SystemSection },
];
