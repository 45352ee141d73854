import { useState } from "preact/hooks";
import { post } from "../common/api";
import { Button } from "../common/controls/Button";
import { FormDialog } from "../common/controls/Dialog";
import { Fact, Facts } from "../common/Facts";
import { t } from "../common/messages";
import type { Runs } from "../common/model";
import { runUrl } from "../common/urls";
import { refresh } from "../common/usePolled";
import type { NodeDetail, Reach, Scope } from "./model";

const REACHES: Reach[] = ["self", "parents", "children"];

/** Builds a node in a manual run. The graph of a job or a project shows that run as it goes; a run's graph cannot. */
export function Build({ scope, node }: { scope: Scope; node: NodeDetail }) {
  const { job, refusal, select } = node.build;
  const [asked, setAsked] = useState<Reach | null>(null);
  const [started, setStarted] = useState<number>();
  const reaches = REACHES.filter((reach) => select[reach]);

  async function start(reach: Reach) {
    const [run] = (await post<Runs>("runs", { job, command: "build", select: select[reach] })).runs;
    setStarted(run?.id);
    refresh();
    if (run && "run" in scope) {
      location.assign(runUrl(run.id));
    }
  }

  return reaches.length === 0 ? null : (
    <div class="dbt-build">
      {reaches.map((reach, index) => (
        <Button key={reach} refusal={refusal ?? undefined} onClick={() => setAsked(reach)}>
          {index === 0 ? t(`lineage.build.${reach}`) : t(`lineage.buildToo.${reach}`)}
        </Button>
      ))}
      <div role="status">
        {started !== undefined && <a href={runUrl(started)}>{t("lineage.build.started", started)}</a>}
      </div>
      {asked && (
        <FormDialog
          title={t(`lineage.buildTitle.${asked}`, node.name)}
          submit={t("manual.submit")}
          onSubmit={() => start(asked)}
          onClose={() => setAsked(null)}
        >
          <p class="dbt-muted">{t("lineage.build.intro")}</p>
          <Facts>
            <Fact label={t("field.job")}>{job}</Fact>
            <Fact label={t("field.command")}>
              <code>dbt build --select {select[asked]}</code>
            </Fact>
          </Facts>
        </FormDialog>
      )}
    </div>
  );
}
