import { useState } from "preact/hooks";
import { now } from "../common/clock";
import { FormDialog } from "../common/controls/Dialog";
import { Field } from "../common/controls/Inputs";
import { dateTime, MINUTE } from "../common/format";
import { t } from "../common/messages";
import { Alert } from "../common/Notices";
import { type Period, RANGES, type View } from "./view";

/** The two ends as date-and-time inputs hold them: to the minute, without a zone, and empty while incomplete. */
export interface PeriodText {
  from: string;
  to: string;
}

export function periodText(from: number, to: number): PeriodText {
  const text = (time: number) => new Date(time).toISOString().slice(0, 16);
  return { from: text(from), to: text(to) };
}

/** The period that was typed, read as UTC, or null if it is not one. */
export function readPeriod(text: PeriodText): Period | null {
  const period = { from: `${text.from}:00Z`, to: `${text.to}:00Z` };
  return text.from && text.to && Date.parse(period.from) < Date.parse(period.to) ? period : null;
}

export function describePeriod({ from, to }: Period): string {
  return t("period.span", dateTime(from).slice(0, 16), dateTime(to).slice(0, 16));
}

export function PeriodFields({ value, onChange }: { value: PeriodText; onChange: (value: PeriodText) => void }) {
  const field = (end: keyof PeriodText) => (
    <Field
      type="datetime-local"
      required
      label={t(`period.${end}`)}
      value={value[end]}
      onChange={(text) => onChange({ ...value, [end]: text })}
    />
  );
  return (
    <>
      <div class="dbt-field-pair">
        {field("from")}
        {field("to")}
      </div>
      {readPeriod(value) === null && (
        <Alert kind="warning" icon="warning" urgent>
          {t("period.invalid")}
        </Alert>
      )}
    </>
  );
}

interface Props {
  range: View["range"];
  onApply: (period: Period) => void;
  onClose: () => void;
}

export function PeriodDialog({ range, onApply, onClose }: Props) {
  const [text, setText] = useState(
    typeof range === "string"
      ? periodText(now() - RANGES[range], now() + MINUTE)
      : periodText(Date.parse(range.from), Date.parse(range.to)),
  );
  const period = readPeriod(text);
  return (
    <FormDialog
      title={t("period.title")}
      submit={t("period.apply")}
      ready={period !== null}
      onSubmit={() => onApply(period as Period)}
      onClose={onClose}
    >
      <PeriodFields value={text} onChange={setText} />
    </FormDialog>
  );
}
