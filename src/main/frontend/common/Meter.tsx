import type { Tone } from "./Status";

interface Props {
  parts: { tone: Tone; amount: number }[];
  /** What the whole width stands for, if that is more than the parts. */
  total?: number;
}

/** Shares of a whole. It only illustrates figures that stand beside it. */
export function Meter({ parts, total }: Props) {
  const whole = total ?? parts.reduce((sum, part) => sum + part.amount, 0);
  return (
    <div class="dbt-meter" aria-hidden="true">
      {parts
        .filter((part) => part.amount > 0)
        .map(({ tone, amount }) => (
          <span key={tone} class={`dbt-tone--${tone}`} style={{ width: `${(100 * amount) / whole}%` }} />
        ))}
    </div>
  );
}
