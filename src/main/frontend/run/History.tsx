import { Card } from "../common/Card";
import { t } from "../common/messages";
import { RelativeTime } from "../common/Time";
import { runUrl } from "../common/urls";
import type { RunDetail } from "./model";

/** Who did what to the run. */
export function History({ run }: { run: RunDetail }) {
  if (run.history.length === 0) {
    return null;
  }
  return (
    <Card title={t("history.title")}>
      <ol class="dbt-card__body dbt-history">
        {run.history.map(({ at, action, by, run: created }) => (
          <li key={`${at} ${action} ${created}`}>
            <span>{t(`history.${action}`, by ?? t("history.nobody"))}</span>
            {created !== null && <a href={runUrl(created)}>{t("run.number", created)}</a>}
            <span class="dbt-note">
              <RelativeTime instant={at} />
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
