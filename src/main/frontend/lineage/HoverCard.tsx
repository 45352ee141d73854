import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ProblemAlert } from "../common/Notices";
import { usePolled } from "../common/usePolled";
import type { NodeDetail, Scope } from "./model";
import { Summary, Title } from "./Summary";
import { nodePath } from "./view";

/** Long enough to cross other nodes without a card, and to reach the card from its node. */
const DELAY_MS = 250;
const GAP = 6;

interface Props {
  scope: Scope;
  frame: RefObject<HTMLElement | null>;
  /** The node whose panel is open, and says the same. */
  except: string | null;
}

/** Describes the node under the pointer. It stays while the pointer is on it, since it has links. */
export function HoverCard({ scope, frame, except }: Props) {
  const [target, setTarget] = useState<HTMLElement | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let timer: number | undefined;
    const hide = () => {
      clearTimeout(timer);
      setTarget(null);
    };
    const hover = ({ target: element, buttons, pointerType }: PointerEvent) => {
      clearTimeout(timer);
      if (element instanceof Element && !element.closest(".dbt-hover")) {
        const node = buttons === 0 && pointerType !== "touch" ? element.closest<HTMLElement>("[data-node]") : null;
        timer = setTimeout(() => setTarget(node), DELAY_MS);
      }
    };
    document.addEventListener("pointerover", hover, options);
    document.addEventListener("keydown", hide, options);
    document.addEventListener("wheel", hide, options);
    frame.current?.addEventListener("pointerdown", hide, options);
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [frame]);

  const id = target?.isConnected ? target.dataset.node : undefined;
  return target && id && id !== except ? <Card key={id} scope={scope} id={id} target={target} /> : null;
}

function Card({ scope, id, target }: { scope: Scope; id: string; target: HTMLElement }) {
  const element = useRef<HTMLDivElement>(null);
  const { data: node, problem } = usePolled<NodeDetail>(nodePath(scope, id), null);

  useLayoutEffect(() => {
    const card = element.current;
    if (card && (node || problem)) {
      card.showPopover();
      const anchor = target.getBoundingClientRect();
      const { width, height } = card.getBoundingClientRect();
      const { clientWidth, clientHeight } = document.documentElement;
      const below = anchor.bottom + GAP + height <= clientHeight;
      const left = Math.max(GAP, Math.min(anchor.left, clientWidth - width - GAP));
      const top = below ? anchor.bottom + GAP : Math.max(GAP, anchor.top - GAP - height);
      card.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    }
  }, [node, problem, target]);

  return (
    <div ref={element} class="dbt-hover" popover="manual">
      <ProblemAlert problem={problem} />
      {node && (
        <>
          <Title node={node} />
          <Summary scope={scope} node={node} />
        </>
      )}
    </div>
  );
}
