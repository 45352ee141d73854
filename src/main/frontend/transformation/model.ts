import type { Instant } from "../common/model";
import type { Schedule } from "../common/schedule/ScheduleFields";
import type { Row } from "../dashboard/model";

export interface Stamp {
  at: Instant;
  by: string | null;
}

export interface Transformation extends Row {
  id: string;
  project: string | null;
  command: string | null;
  schedule: Schedule | null;
  created: Stamp | null;
  edited: Stamp | null;
  averageRunTime: { ms: number; runs: number } | null;
}
