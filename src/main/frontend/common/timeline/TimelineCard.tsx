import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../Card";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { t } from "../messages";

/** The frame of a timeline, which can be expanded to the full window. */
export function TimelineCard({ controls, children }: { controls: ComponentChildren; children: ComponentChildren }) {
  const [expanded, setExpanded] = useState(false);
  const expand = (
    <Button icon="expand" kind="tertiary" label={t("timeline.expand")} onClick={() => setExpanded(true)} />
  );
  return (
    <>
      <Card
        title={t("timeline.title")}
        class="dbt-timeline"
        controls={
          <>
            {controls}
            {expand}
          </>
        }
      >
        {children}
      </Card>
      {expanded && (
        <Dialog title={t("timeline.title")} size="full" onClose={() => setExpanded(false)}>
          <div class="dbt-timeline__controls">{controls}</div>
          {children}
        </Dialog>
      )}
    </>
  );
}
