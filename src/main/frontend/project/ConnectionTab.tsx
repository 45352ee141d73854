import { useState } from "preact/hooks";
import { Card } from "../common/Card";
import { Button } from "../common/controls/Button";
import { t } from "../common/messages";
import { Alert, Empty, ProblemAlert } from "../common/Notices";
import { Scroller } from "../common/Scroller";
import { Status, type Tone } from "../common/Status";
import { RelativeTime } from "../common/Time";
import { useAction } from "../common/useAction";
import { InstallDialog } from "./InstallDialog";
import type { Project, Step, Test, TestStatus } from "./model";

const TONES: Record<TestStatus, Tone> = {
  waiting: "neutral",
  running: "running",
  passed: "success",
  failed: "failed",
  skipped: "skipped",
};

/** The last Save & Test, stage by stage. */
export function ConnectionTab({ project }: { project: Project }) {
  const { test, refusals } = project;
  const action = useAction();
  const again = (
    <Button
      icon="rerun"
      refusal={refusals.test}
      disabled={action.busy}
      onClick={() => action.send("project/test", { project: project.name })}
    >
      {test ? t("test.again") : t("test.start")}
    </Button>
  );
  return (
    <>
      <ProblemAlert problem={action.problem} />
      {test === null ? (
        <Empty icon="question" title={t("test.none")} description={t("test.none.hint")}>
          {again}
        </Empty>
      ) : (
        <>
          <div role="status">
            <Verdict project={project} test={test} />
          </div>
          <Card
            title={t("test.title")}
            controls={
              <>
                <span class="dbt-muted">
                  {t("test.by", test.by)} <RelativeTime instant={test.queuedAt} />
                </span>
                {again}
              </>
            }
          >
            <ol class="dbt-stages">
              {test.steps.map((step) => (
                <Stage key={step.stage} step={step} />
              ))}
            </ol>
          </Card>
          {test.log && (
            <details class="dbt-card dbt-test-log">
              <summary>{t("test.log")}</summary>
              <Scroller label={t("test.log")} class="dbt-test-log__text">
                {test.log}
              </Scroller>
            </details>
          )}
        </>
      )}
    </>
  );
}

function Verdict({ project, test }: { project: Project; test: Test }) {
  const [installing, setInstalling] = useState(false);
  const noInstall = project.refusals.install;
  if (test.status === "failed" && test.needsInstallation) {
    const install = (
      <Button icon="download" kind="primary" refusal={noInstall} onClick={() => setInstalling(true)}>
        {t("install.title")}
      </Button>
    );
    return (
      <>
        <Alert kind="danger" icon="cross" action={install}>
          <strong>{t("test.noDbt")}</strong> {noInstall ? t("test.noDbt.ask") : t("test.noDbt.install")}
        </Alert>
        {installing && <InstallDialog project={project.name} onClose={() => setInstalling(false)} />}
      </>
    );
  }
  const look = { passed: ["success", "check"], failed: ["danger", "cross"] } as const;
  const [kind, icon] =
    test.status === "passed" || test.status === "failed" ? look[test.status] : (["info", "dots"] as const);
  return (
    <Alert kind={kind} icon={icon}>
      <strong>{t(`test.${test.status}`)}</strong> {test.reason ?? t(`test.${test.status}.hint`)}
    </Alert>
  );
}

function Stage({ step }: { step: Step }) {
  const failed = step.status === "failed";
  return (
    <li aria-label={t(`test.stage.${step.stage}`)}>
      <Status tone={TONES[step.status]} label={t(`test.status.${step.status}`)} />
      <div>
        <strong>{t(`test.stage.${step.stage}`)}</strong>
        <div class="dbt-note">{t(`test.stage.${step.stage}.hint`)}</div>
      </div>
      {step.detail && <div class={failed ? "dbt-stages__cause" : "dbt-stages__finding"}>{step.detail}</div>}
    </li>
  );
}
