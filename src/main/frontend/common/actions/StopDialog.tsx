import { post } from "../api";
import { FormDialog } from "../controls/Dialog";
import { plural, t } from "../messages";
import type { Run } from "../model";
import { Status } from "../Status";
import { refresh } from "../usePolled";

interface Props {
  action: "cancel" | "skip";
  runs: Run[];
  onDone: (summary: string) => void;
  onClose: () => void;
}

const UNFINISHED = ["scheduled", "queued", "running"] as const;

export function StopDialog({ action, runs, onDone, onClose }: Props) {
  async function stop() {
    await post(`runs/${action}`, { ids: runs.map((run) => run.id) });
    refresh();
    onDone(plural(`${action}.done`, runs.length));
  }

  return (
    <FormDialog
      title={plural(`${action}.title`, runs.length, runs[0]?.id ?? "", runs[0]?.job ?? "")}
      submit={plural(`${action}.submit`, runs.length)}
      destructive
      onSubmit={stop}
      onClose={onClose}
    >
      <ul class="dbt-effects">
        {UNFINISHED.map((status) => {
          const affected = runs.filter((run) => run.status === status).length;
          const label =
            runs.length === 1 ? t(`status.${status}`) : t("action.counted", affected, t(`status.${status}`));
          return (
            affected > 0 && (
              <li key={status}>
                <Status tone={status} label={label} />
                <p>{t(`${action}.effect.${status}`)}</p>
              </li>
            )
          );
        })}
      </ul>
      <p class="dbt-muted">{t(`${action}.after`)}</p>
    </FormDialog>
  );
}
