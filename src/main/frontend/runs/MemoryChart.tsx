import { scaleLinear } from "d3-scale";
import { bytes, lines, utc } from "../common/format";
import { t } from "../common/messages";
import { Empty, Pending } from "../common/Notices";
import { clockTicks, percent, type Span } from "../common/timeline/axis";
import { Legend } from "../common/timeline/Lanes";
import { Plot } from "../common/timeline/Plot";
import { query, runUrl } from "../common/urls";
import { usePolled } from "../common/usePolled";
import { memoryStack, outline, type Patch } from "./memoryStack";
import type { Memory } from "./model";
import { filterParams, type View } from "./view";

const MEMORY_POLL_MS = 5000;
const COLOURS = 8;

const colour = (series: number) => `dbt-series dbt-series--${series % COLOURS}`;

export function MemoryChart({ view, span, now }: { view: View; span: Span; now: number }) {
  const { data, problem } = usePolled<Memory>(`memory${query(filterParams(view))}`, MEMORY_POLL_MS);
  if (!data) {
    return <Pending problem={problem} />;
  }
  const { patches, totals } = memoryStack(data);
  if (patches.length === 0) {
    return <Empty icon="clock" title={t("memory.empty")} description={t("memory.empty.hint")} />;
  }

  const peak = Math.max(...totals.values());
  // Ticks are round in the unit in which they are written.
  const unit = peak < 1000 * 2 ** 20 ? 2 ** 20 : 2 ** 30;
  const scale = scaleLinear([0, peak / unit], [100, 0]).nice(4);
  const y = (amount: number) => scale(amount / unit);
  const x = (at: number) => percent(span, at);

  return (
    <>
      <Plot span={span} ticks={clockTicks} unit={t("timeline.timeAxis")} now={now}>
        <div class="dbt-memory" aria-hidden="true">
          {scale.ticks(4).map((tick) => (
            <div key={tick} class="dbt-memory__level" style={{ top: `${scale(tick)}%` }}>
              <span>{bytes(tick * unit)}</span>
            </div>
          ))}
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
            {patches.map((patch) => (
              <a
                key={`${patch.run}@${patch.steps[0]?.at}`}
                href={runUrl(patch.run)}
                tabindex={-1}
                data-tip={describe(patch, totals)}
              >
                <path class={colour(patch.series)} d={outline(patch, data.stepMs, x, y)} />
              </a>
            ))}
          </svg>
        </div>
      </Plot>
      <Legend entries={data.series.map(({ job }, index) => ({ swatch: colour(index), label: job }))} />
      <p class="dbt-timeline__note">{t("memory.peak", bytes(peak))}</p>
    </>
  );
}

function describe({ job, run, steps }: Patch, totals: Map<number, number>): string {
  return lines(
    t("run.name", job, run),
    t("memory.around", utc(steps[0]?.at ?? null)),
    t("tip.fact", t("field.peakMemory"), bytes(Math.max(...steps.map((step) => step.high - step.low)))),
    t("tip.fact", t("memory.total"), bytes(Math.max(...steps.map((step) => totals.get(step.at) ?? 0)))),
  );
}
