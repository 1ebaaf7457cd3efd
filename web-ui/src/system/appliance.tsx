import { type ComponentChildren, createContext } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { Machine, Schedule } from "../api/appliance-types.ts";
import { api } from "../api/client.ts";
import { route } from "../shell/route.ts";
import { livePollMs, type Query, useQuery } from "../state/query.ts";

/** Away from the System page, only the banners need to be current. */
const bannerPollMs = 30_000;

interface Appliance {
  /** Null on an ordinary host. */
  machine: Query<Machine | null>;
  schedule: Query<Schedule>;
}

const Context = createContext<Appliance | undefined>(undefined);

/** Reads what the banners and the System page both show, so that they always agree. */
export function ApplianceProvider({ children }: { children: ComponentChildren }) {
  const isBoard = useRef<boolean | undefined>(undefined);
  async function readMachine() {
    isBoard.current ??= (await api.system.get()).isBoard;
    return isBoard.current ? api.machine.get() : null;
  }
  const pollMs = route.value[0] === "system" ? livePollMs : bannerPollMs;
  const machine = useQuery(readMachine, { pollMs });
  const schedule = useQuery(api.schedule.get, { pollMs });
  return <Context.Provider value={{ machine, schedule }}>{children}</Context.Provider>;
}

export function useAppliance(): Appliance {
  return useContext(Context) as Appliance;
}
