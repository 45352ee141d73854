import { Card } from "../common/Card";
import { Commit } from "../common/Commit";
import { plural, t } from "../common/messages";
import { Scroller } from "../common/Scroller";
import { Status } from "../common/Status";
import { RelativeTime } from "../common/Time";
import type { Change, NodeResult } from "./model";
import { NodeOutput } from "./NodeDialog";

/** More failures than these are usually one cause many times over; the table below has them all. */
const OTHERS_NAMED = 8;

interface Props {
  failed: NodeResult[];
  changes: Change[] | null;
  onOpen: (node: NodeResult) => void;
}

/** What a person needs first on a failed run: the node, what dbt said, its SQL, and what changed. */
export function Failure({ failed, changes, onOpen }: Props) {
  const [first, ...others] = failed;
  return (
    <>
      {first && (
        <Card title={t("failure.title")} class="dbt-failure">
          <div class="dbt-card__body">
            <div class="dbt-failure__node">
              <Status tone="failed" label={first.status} />
              <h3>{first.name}</h3>
              <span class="dbt-muted">{first.type}</span>
            </div>
            <NodeOutput node={first} />
            {others.length > 0 && (
              <p class="dbt-failure__others">
                {plural("failure.others", others.length)}
                {others.slice(0, OTHERS_NAMED).map((node) => (
                  <button key={node.id} type="button" class="dbt-link-button" onClick={() => onOpen(node)}>
                    {node.name}
                  </button>
                ))}
                {others.length > OTHERS_NAMED && "…"}
              </p>
            )}
          </div>
        </Card>
      )}
      {changes && <Changes changes={changes} />}
    </>
  );
}

function Changes({ changes }: { changes: Change[] }) {
  return (
    <Card title={t("changes.title")}>
      {changes.length === 0 ? (
        <p class="dbt-card__body dbt-muted">{t("changes.none")}</p>
      ) : (
        <Scroller label={t("changes.list")} class="dbt-card__body dbt-changes">
          <ul>
            {changes.map(({ commit, message, author, at }) => (
              <li key={commit}>
                <Commit commit={commit} />
                <span class="dbt-changes__message">{message.split("\n", 1)[0]}</span>
                <span class="dbt-muted">
                  {author}
                  {author && at && " · "}
                  {at && <RelativeTime instant={at} />}
                </span>
              </li>
            ))}
          </ul>
        </Scroller>
      )}
    </Card>
  );
}
