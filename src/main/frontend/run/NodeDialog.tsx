import { Dialog } from "../common/controls/Dialog";
import { Fact, Facts } from "../common/Facts";
import { count, dateTime, duration, UNKNOWN } from "../common/format";
import { t } from "../common/messages";
import { Scroller } from "../common/Scroller";
import { Status } from "../common/Status";
import type { Invocation, NodeResult } from "./model";
import { nodeStatus } from "./nodes";

interface Props {
  node: NodeResult;
  invocations: Invocation[];
  onClose: () => void;
}

export function NodeDialog({ node, invocations, onClose }: Props) {
  return (
    <Dialog title={node.name} size="wide" onClose={onClose}>
      <div class="jenkins-dialog__contents jenkins-dialog__contents--modal">
        <Facts>
          <Fact label={t("field.status")}>
            <Status {...nodeStatus(node)} />
          </Fact>
          <Fact label={t("node.id")}>
            <code>{node.id}</code>
          </Fact>
          <Fact label={t("field.command")}>
            <code>{invocations.find(({ number }) => number === node.invocation)?.command ?? UNKNOWN}</code>
          </Fact>
          <Fact label={t("details.started")}>{dateTime(node.startedAt)}</Fact>
          <Fact label={t("node.time")}>{duration(node.durationMs)}</Fact>
          <Fact label={t("details.rows")}>{count(node.rowsAffected)}</Fact>
          {node.failures !== null && <Fact label={t("node.failures")}>{count(node.failures)}</Fact>}
          <Fact label={t("node.thread")}>{node.thread ?? UNKNOWN}</Fact>
        </Facts>
        <NodeOutput node={node} />
      </div>
    </Dialog>
  );
}

/** dbt's message about a node, and the SQL that it ran. */
export function NodeOutput({ node }: { node: NodeResult }) {
  const block = (label: string, text: string | null) =>
    text && (
      <figure class="dbt-code">
        <figcaption>{label}</figcaption>
        <Scroller label={t("node.textOf", label, node.name)} class="dbt-code__text">
          {text.replace(/^\s*\n/, "").trimEnd()}
        </Scroller>
      </figure>
    );
  return (
    <>
      {block(t("node.message"), node.message)}
      {block(t("node.sql"), node.compiledSql)}
    </>
  );
}
