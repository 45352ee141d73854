import { MINUTE } from "../format";
import { locale, t } from "../messages";
import type { Instant } from "../model";
import { ProblemAlert } from "../Notices";
import { query } from "../urls";
import { usePolled } from "../usePolled";

interface Slots {
  slots: Instant[];
  /** The same slots on the clock of the schedule's zone, which a browser may not know by Java's name for it. */
  localTimes: string[];
  frequency: string;
  eitherDay: boolean;
}

function clock(instant: Instant, timeZone?: string): string {
  return new Date(instant).toLocaleString(locale(), {
    weekday: "short",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZone,
  });
}

/** The next five slots of a schedule, in its own zone and in the reader's. */
export function NextSlots({ cron, timeZone, job }: { cron: string; timeZone: string; job?: string }) {
  const { data, problem } = usePolled<Slots>(`slots${query({ cron, timeZone, job })}`, MINUTE / 4);
  if (problem || !data) {
    return <ProblemAlert problem={problem} />;
  }
  return (
    <>
      <table class="dbt-slots">
        <caption>{t("schedule.next", data.frequency)}</caption>
        <thead>
          <tr>
            <th scope="col">{timeZone}</th>
            <th scope="col">{t("schedule.yourTime", Intl.DateTimeFormat().resolvedOptions().timeZone)}</th>
          </tr>
        </thead>
        <tbody>
          {data.slots.map((slot, index) => (
            <tr key={slot}>
              <td>{clock(`${data.localTimes[index]}Z`, "UTC")}</td>
              <td>{clock(slot)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {data.eitherDay && <div class="dbt-muted">{t("schedule.eitherDay")}</div>}
    </>
  );
}
