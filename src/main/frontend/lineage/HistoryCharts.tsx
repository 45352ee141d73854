import { count, duration, lines, utc } from "../common/format";
import { plural, t } from "../common/messages";
import { Alert, ProblemAlert } from "../common/Notices";
import { query, runUrl } from "../common/urls";
import { usePolled } from "../common/usePolled";
import type { Point, Scope } from "./model";

/** A node's duration and rows over its recent runs. */
export function HistoryCharts({ scope, id }: { scope: Scope; id: string }) {
  const { data, problem } = usePolled<{ results: Point[] }>(`lineage/history${query({ ...scope, id })}`, null);
  const points = data?.results ?? [];
  const last = points.findLast((point) => point.outcome === "ok");
  return (
    <>
      <ProblemAlert problem={problem} />
      {last && last.usualMs !== null && (
        <Alert kind="warning" icon="warning">
          {t("lineage.slowdown", last.run, duration(last.durationMs), duration(last.usualMs))}
        </Alert>
      )}
      <Chart
        title={t("field.duration")}
        points={points}
        value={(point) => point.durationMs}
        format={duration}
        flagged
      />
      <Chart title={t("field.rows")} points={points} value={(point) => point.rowsAffected} format={count} />
    </>
  );
}

interface ChartProps {
  title: string;
  points: Point[];
  value: (point: Point) => number | null;
  format: (value: number | null) => string;
  /** Whether slowdowns stand out. */
  flagged?: boolean;
}

/** A bar for each run, and a gap where nobody reported a value. */
function Chart({ title, points, value, format, flagged }: ChartProps) {
  const known = points.map(value).filter((it) => it !== null);
  const most = Math.max(...known);
  return known.length === 0 ? null : (
    <div>
      <h4>
        {title} <span class="dbt-note">{plural("lineage.history", points.length, format(most))}</span>
      </h4>
      <ul class="dbt-bars">
        {points.map((point, index) => {
          const slow = flagged && point.usualMs !== null;
          const calm = point.outcome === "error" ? "failed" : "running";
          const text = lines(
            `${t("run.title", point.run)}: ${format(value(point))}, ${point.status}`,
            slow && t("lineage.slow", duration(point.usualMs)),
            point.startedAt && utc(point.startedAt),
          );
          return (
            <li key={point.run} class={`dbt-tone--${slow ? "warning" : calm}`}>
              <a
                href={runUrl(point.run)}
                aria-label={text}
                data-tip={text}
                tabIndex={index === points.length - 1 ? 0 : -1}
              >
                {value(point) !== null && <span style={{ height: `${(100 * (value(point) ?? 0)) / (most || 1)}%` }} />}
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
