import type { ComponentChildren } from "preact";
import type { Problem } from "./api";
import { Button } from "./controls/Button";
import { Icon, type IconName } from "./Icon";
import { t } from "./messages";
import { refresh } from "./usePolled";

interface AlertProps {
  kind: "info" | "success" | "warning" | "danger";
  icon: IconName;
  /** Whether a screen reader says it as soon as it appears. */
  urgent?: boolean;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Alert({ kind, icon, urgent, action, children }: AlertProps) {
  return (
    <div class={`jenkins-alert jenkins-alert-${kind} dbt-alert`} role={urgent ? "alert" : undefined}>
      <Icon name={icon} />
      <div class="dbt-alert__text">{children}</div>
      {action}
    </div>
  );
}

export function ProblemAlert({ problem }: { problem: Problem | undefined }) {
  return problem ? (
    <Alert kind="danger" icon="exclamation" urgent>
      {problem.message}
    </Alert>
  ) : null;
}

/** Says that what the page shows is no longer kept up to date. It floats, so that it is seen and moves nothing. */
export function StaleNotice({ problem }: { problem: Problem | undefined }) {
  return problem ? (
    <div class="dbt-floating dbt-stale">
      <Alert kind="warning" icon="warning" urgent action={<Button onClick={refresh}>{t("problem.retry")}</Button>}>
        <strong>{problem.lost ? t("problem.lost") : t("problem.refused")}</strong>{" "}
        {problem.status === null ? t("problem.stale") : problem.message}
      </Alert>
    </div>
  ) : null;
}

interface EmptyProps {
  icon: IconName;
  title: string;
  description?: string;
  children?: ComponentChildren;
}

export function Empty({ icon, title, description, children }: EmptyProps) {
  return (
    <div class="jenkins-notice dbt-empty">
      <Icon name={icon} />
      <div>{title}</div>
      <div class="jenkins-notice__description">{description}</div>
      {children}
    </div>
  );
}

/** Stands in for something that has not been read yet, or could not be. */
export function Pending({ problem }: { problem: Problem | undefined }) {
  return problem ? (
    <div role="alert">
      <Empty icon="exclamation" title={t("problem.title")} description={problem.message}>
        {problem.lost && <Button onClick={refresh}>{t("problem.retry")}</Button>}
      </Empty>
    </div>
  ) : (
    <div class="jenkins-notice dbt-empty" role="status">
      <p class="jenkins-spinner">{t("loading")}</p>
    </div>
  );
}
