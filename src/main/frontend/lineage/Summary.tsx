import { Fact, Facts } from "../common/Facts";
import { duration } from "../common/format";
import { Icon } from "../common/Icon";
import { plural, t } from "../common/messages";
import { TONES } from "../common/outcomes";
import { Status } from "../common/Status";
import { RelativeTime } from "../common/Time";
import { logUrl, rootUrl } from "../common/urls";
import { SyncStatus } from "../connectors/SyncStatus";
import type { Named, NodeDetail, Result, Scope } from "./model";
import { kind, kindIcon } from "./words";

export function Title({ node }: { node: Named }) {
  return (
    <div class="dbt-node-title">
      <Icon name={kindIcon(node)} />
      <h3>{node.name}</h3>
      <span class="dbt-note">{kind(node)}</span>
    </div>
  );
}

export function ResultStatus({ result }: { result: Result | null }) {
  return result ? (
    <Status tone={TONES[result.outcome]} label={result.status} />
  ) : (
    <Status tone="neutral" label={t("lineage.notRun")} />
  );
}

export function LogLink({ id, result }: { id: string; result: Result }) {
  return <a href={logUrl(result.run, id)}>{t("lineage.viewLogs")}</a>;
}

/** What both the card under the pointer and the panel say of a node. */
export function Summary({ scope, node }: { scope: Scope; node: NodeDetail }) {
  const { latest, role } = node;
  const built = node.materialization !== null && node.materialization !== "ephemeral";
  const result = "run" in scope ? t("lineage.inRun") : t("lineage.latest");
  return (
    <Facts>
      {node.relation && (
        <Fact label={t("lineage.relation")}>
          <code>{node.relation}</code>
        </Fact>
      )}
      {role === "connector" && (
        <Fact label={t("lineage.feeds")}>{plural("lineage.nodes", node.downstream.length)}</Fact>
      )}
      {role === "connector" && (
        <Fact label={t("sync.last")}>
          <SyncStatus sync={node.lastSync} />
        </Fact>
      )}
      {node.owner && <Fact label={t("lineage.owner")}>{node.owner}</Fact>}
      {(latest || built) && (
        <Fact label={role === "connector" || node.type === "source" ? t("lineage.freshness") : result}>
          <span class="dbt-latest">
            <ResultStatus result={latest} />
            {latest && <LogLink id={node.id} result={latest} />}
          </span>
          {latest && <When result={latest} />}
        </Fact>
      )}
      {node.staleBecause.length > 0 && (
        <Fact label={t("lineage.staleBecause")}>{node.staleBecause.map(({ name }) => name).join("\n")}</Fact>
      )}
      {node.schedules.length > 0 && (
        <Fact label={t("lineage.builtBy")}>
          {node.schedules.map(({ job, url, frequency, paused }) => (
            <div key={job}>
              {url ? <a href={rootUrl(url)}>{job}</a> : job}
              <div class="dbt-note">{paused ? t("lineage.paused") : (frequency ?? t("lineage.unscheduled"))}</div>
            </div>
          ))}
        </Fact>
      )}
    </Facts>
  );
}

function When({ result: { run, startedAt, durationMs } }: { result: Result }) {
  return (
    <div class="dbt-note dbt-dotted">
      <span>{t("run.title", run)}</span>
      {startedAt && <RelativeTime instant={startedAt} />}
      {durationMs !== null && <span>{duration(durationMs)}</span>}
    </div>
  );
}
