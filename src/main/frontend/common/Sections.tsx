import { t } from "./messages";
import { rootUrl } from "./urls";

const PATHS = { runs: "dbt/", jobs: "dbt/jobs" };

/** Leads between the two pages that cover the whole of Jenkins. */
export function Sections({ current }: { current: keyof typeof PATHS }) {
  return (
    <nav class="dbt-tabs" aria-label={t("sections.label")}>
      {Object.entries(PATHS).map(([name, path]) => (
        <a key={name} href={rootUrl(path)} aria-current={name === current ? "page" : undefined}>
          {t(`sections.${name}`)}
        </a>
      ))}
    </nav>
  );
}
