import type { Option } from "../parts/field.tsx";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** Each hour in UTC, named and ordered by what this computer's clock shows at that time today. */
export function hourOptions(): Option<string>[] {
  const offsetMinutes = new Date().getTimezoneOffset();
  const minutesPerDay = 24 * 60;
  const hours = Array.from({ length: 24 }, (_unused, hourUtc) => {
    const minute = (hourUtc * 60 - offsetMinutes + minutesPerDay) % minutesPerDay;
    // On a day without a change of clocks, so that every minute exists once.
    return { minute, value: String(hourUtc), label: clock.format(new Date(2001, 0, 1, 0, minute)) };
  });
  return hours.sort((one, other) => one.minute - other.minute);
}
