import { useState } from "preact/hooks";
import { post } from "../common/api";
import { FormDialog } from "../common/controls/Dialog";
import { plural, t } from "../common/messages";
import { Pending } from "../common/Notices";
import { NO_SCHEDULE, PRESETS, ScheduleFields } from "../common/schedule/ScheduleFields";
import { query } from "../common/urls";
import { refresh, usePolled } from "../common/usePolled";
import type { Row } from "../dashboard/model";
import { ModelPicker } from "./ModelPicker";
import type { Model } from "./model";

interface Props {
  project: string;
  onDone: (summary: string) => void;
  onClose: () => void;
}

/** Makes a dbt job for each chosen model. */
export function AddDialog({ project, onDone, onClose }: Props) {
  const { data, problem } = usePolled<{ models: Model[] }>(`models${query({ project })}`, null);
  const jobs = usePolled<{ transformations: Row[] }>(`transformations${query({ project })}`, null).data;
  const [models, setModels] = useState<string[]>([]);
  const [schedule, setSchedule] = useState({ ...NO_SCHEDULE, cron: PRESETS.hour });
  const taken = new Set(jobs?.transformations.map(({ name }) => name.slice(project.length + 1)));

  async function submit() {
    await post("transformations", { project, models, ...schedule });
    refresh();
    onDone(plural("add.done", models.length));
  }

  return (
    <FormDialog
      size="wide"
      title={t("add.title")}
      submit={models.length === 0 ? t("add.submit") : plural("add.submit", models.length)}
      ready={models.length > 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <p class="dbt-muted">{t("add.intro")}</p>
      {data ? (
        <ModelPicker models={data.models} taken={taken} chosen={models} onChange={setModels} />
      ) : (
        <Pending problem={problem} />
      )}
      <ScheduleFields schedule={schedule} onChange={setSchedule} />
    </FormDialog>
  );
}
