import { Pending } from "../common/Notices";

export type Scope = { job: string } | { project: string } | { run: number };

export function Lineage({ scope }: { scope: Scope }) {
  return (
    <section class="dbt-card dbt-lineage" key={JSON.stringify(scope)}>
      <Pending problem={undefined} />
    </section>
  );
}
