import { useState } from "preact/hooks";
import { ActionDialog } from "../common/actions/ActionDialog";
import { Button } from "../common/controls/Button";
import { Icon, type IconName } from "../common/Icon";
import { t } from "../common/messages";
import type { Run, RunAction } from "../common/model";
import { RunStatusBadge } from "../common/Status";
import { rootUrl } from "../common/urls";

export function Header({ title, run }: { title: string; run: Run | null }) {
  return (
    <div class="jenkins-app-bar">
      <div class="jenkins-app-bar__content dbt-run-title">
        <h1>{title}</h1>
        <span role="status">{run && <RunStatusBadge run={run} />}</span>
      </div>
      <div class="jenkins-app-bar__controls">
        <a class="jenkins-button jenkins-button--tertiary" href={rootUrl("dbt/")}>
          <Icon name="back" />
          {t("run.all")}
        </a>
        {run && <Actions run={run} />}
      </div>
    </div>
  );
}

function Actions({ run }: { run: Run }) {
  const [action, setAction] = useState<RunAction | null>(null);
  const close = () => setAction(null);
  const button = (name: RunAction, icon: IconName, primary = false) => (
    <Button
      icon={icon}
      kind={primary && run.refusals[name] === undefined ? "primary" : undefined}
      refusal={run.refusals[name]}
      onClick={() => setAction(name)}
    >
      {t(`action.${name}`)}
    </Button>
  );
  return (
    <>
      {button("cancel", "stop")}
      {button("skip", "skip")}
      {button("rerun", "rerun")}
      {button("retry", "retry", true)}
      {action && <ActionDialog action={action} runs={[run]} onDone={close} onClose={close} />}
    </>
  );
}
