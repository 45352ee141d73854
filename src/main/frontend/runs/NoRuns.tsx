import { Button } from "../common/controls/Button";
import { t } from "../common/messages";
import { Empty } from "../common/Notices";
import { DEFAULT_VIEW, type View } from "./view";

interface Props {
  view: View;
  noJobs: boolean;
  onChange: (change: Partial<View>) => void;
}

/** Says why the list is empty, and offers the likeliest way out. */
export function NoRuns({ view, noJobs, onChange }: Props) {
  const { show, job, q, backfill } = DEFAULT_VIEW;
  const filtered =
    view.job !== job || view.q !== q || view.backfill !== backfill || !show.every((each) => view.show.includes(each));
  if (filtered) {
    return (
      <Empty
        icon="search"
        title={t("empty.filtered")}
        description={view.show.length === 0 ? t("empty.noStatus") : t("empty.filtered.hint")}
      >
        <Button onClick={() => onChange({ show, job, q, backfill })}>{t("empty.reset")}</Button>
      </Empty>
    );
  }
  if (noJobs) {
    return <Empty icon="terminal" title={t("empty.noJobs")} description={t("empty.noJobs.hint")} />;
  }
  return (
    <Empty icon="clock" title={t("empty.period")} description={t("empty.period.hint")}>
      {view.range !== "30d" && <Button onClick={() => onChange({ range: "30d" })}>{t("empty.widen")}</Button>}
    </Empty>
  );
}
