import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

const GAP = 8;
const MAX_LENGTH = 1000;

interface Tip {
  target: Element;
  text: string;
  /** Where the pointer is, so that the tip of a long bar appears near it. */
  x?: number;
}

function tipAt(event: Event): Tip | null {
  const target = event.target instanceof Element ? event.target.closest("[data-tip]") : null;
  const text = target?.getAttribute("data-tip");
  if (!target || !text) {
    return null;
  }
  const shown = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  return { target, text: shown, x: event instanceof PointerEvent ? event.clientX : undefined };
}

/**
 * The page's one tooltip. It shows the `data-tip` of whatever is hovered or focused, as plain text. Jenkins' own
 * tooltips are bound to each element as a page loads, which does not suit rows that come and go.
 */
export function Tooltip() {
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const [tip, setTip] = useState<Tip | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const show = (event: Event) => setTip(tipAt(event));
    const hide = () => setTip(null);
    document.addEventListener("pointerover", show, options);
    document.addEventListener("focusin", (event) => document.querySelector(":focus-visible") && show(event), options);
    document.addEventListener("keydown", hide, options);
    document.addEventListener("wheel", hide, options);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    const box = element.current;
    if (!box || !tip) {
      return undefined;
    }
    // As a popover it lies above an open dialog.
    box.showPopover();
    const anchor = tip.target.getBoundingClientRect();
    const { width, height } = box.getBoundingClientRect();
    const left = (tip.x ?? anchor.left + anchor.width / 2) - width / 2;
    const top = anchor.top - height - GAP;
    box.style.translate = [
      `${Math.round(Math.max(GAP, Math.min(left, document.documentElement.clientWidth - width - GAP)))}px`,
      `${Math.round(top < GAP ? anchor.bottom + GAP : top)}px`,
    ].join(" ");
    tip.target.setAttribute("aria-describedby", id);
    return () => {
      tip.target.removeAttribute("aria-describedby");
      box.hidePopover();
    };
  }, [tip, id]);

  return (
    <div ref={element} id={id} class="dbt-tooltip" role="tooltip" popover="manual">
      {tip?.text}
    </div>
  );
}
