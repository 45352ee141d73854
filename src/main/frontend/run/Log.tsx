import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Card } from "../common/Card";
import { Button } from "../common/controls/Button";
import { t } from "../common/messages";
import { isFinished } from "../common/model";
import { Empty, Pending } from "../common/Notices";
import { Scroller } from "../common/Scroller";
import { rootUrl } from "../common/urls";
import { LINES_PER_BLOCK, passages } from "./logText";
import type { RunDetail } from "./model";
import { useLog } from "./useLog";

/** Zoomed pages scroll by fractions of a pixel. */
const AT_END_PIXELS = 4;

interface Props {
  run: RunDetail;
  /** Whether what stands above the log has been drawn, so that the page can be scrolled to it. */
  settled: boolean;
}

/** Opens at the node that the address names, or else at the end. */
export function Log(props: Props) {
  const [node, setNode] = useState(() => new URLSearchParams(location.search).get("log"));
  return <LogCard key={node} {...props} node={node} onLeaveNode={() => setNode(null)} />;
}

function LogCard({ run, settled, node, onLeaveNode }: Props & { node: string | null; onLeaveNode: () => void }) {
  const { text, available, done, line, partial, problem } = useLog(run.id, isFinished(run), node);
  const scroller = useRef<HTMLElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(node === null);

  useEffect(() => {
    if (node !== null && available && settled) {
      const mark = scroller.current?.querySelector("[aria-current]");
      (mark ?? scroller.current)?.scrollIntoView({ block: "center" });
      scroller.current?.focus({ preventScroll: true });
      setFollowing(!mark);
    }
  }, [available, settled]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && following) {
      element.scrollTop = element.scrollHeight;
      lastTop.current = element.scrollTop;
    }
  }, [text, following]);

  function scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current as HTMLElement;
    if (scrollHeight - scrollTop - clientHeight <= AT_END_PIXELS && !partial) {
      setFollowing(true);
    } else if (scrollTop < lastTop.current) {
      setFollowing(false);
    }
    lastTop.current = scrollTop;
  }

  const controls = available && (
    <>
      {following && !done && <span class="dbt-note">{t("log.following")}</span>}
      {!following && (
        <Button icon="down" kind="tertiary" onClick={partial ? onLeaveNode : () => setFollowing(true)}>
          {done || partial ? t("log.toEnd") : t("log.follow")}
        </Button>
      )}
      {run.buildUrl && (
        <a class="jenkins-button jenkins-button--tertiary" href={rootUrl(`${run.buildUrl}consoleText`)}>
          {t("log.whole")}
        </a>
      )}
    </>
  );
  return (
    <Card title={t("log.title")} controls={controls}>
      {available === undefined && <Pending problem={problem} />}
      {available === false && <Empty icon="terminal" title={t("log.none")} description={whyNoLog(run)} />}
      {available && (text.cut || partial) && <p class="dbt-log__cut">{partial ? t("log.part") : t("log.cut")}</p>}
      {available && node !== null && line === null && <p class="dbt-log__cut">{t("log.noNode", node)}</p>}
      {available && (
        <Scroller label={t("log.text")} class="dbt-log" elementRef={scroller} onScroll={scrolled}>
          {text.blocks.map((block) => (
            <LogBlock key={block.number} text={block.text} mark={(line ?? -1) - block.number * LINES_PER_BLOCK} />
          ))}
        </Scroller>
      )}
    </Card>
  );
}

function whyNoLog(run: RunDetail): string {
  if (!isFinished(run)) {
    return t("log.none.yet");
  }
  return run.startedAt === null ? t("log.none.neverStarted") : t("log.none.discarded");
}

function LogBlock({ text, mark }: { text: string; mark: number }) {
  return useMemo(
    () => (
      <div class="dbt-log__block">
        {passages(text, mark).map((passage, index) => (
          <div
            key={index}
            class={passage.level ? `dbt-log__${passage.level}` : undefined}
            aria-current={passage.marked}
          >
            {passage.text}
          </div>
        ))}
      </div>
    ),
    [text, mark],
  );
}
