import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box, Geometry } from "./geometry";

const LEAST_ZOOM = 0.1;
const MOST_ZOOM = 2;
/** Names are still easy to read at this zoom, so a graph that cannot fit opens no smaller. */
const READABLE_ZOOM = 0.75;
/** Seeing all of it, or every column, is worth somewhat smaller names. */
const LEGIBLE_ZOOM = 0.64;
const HEADINGS_HEIGHT = 32;
/** A press that moves by fewer pixels is a click. */
const DRAG_PIXELS = 4;

interface Point {
  x: number;
  y: number;
}

/** Zooms a plane inside an element that the browser scrolls, so the wheel, touch and scroll bars work as they always do. */
export function useViewport({ width, height }: Geometry) {
  const frame = useRef<HTMLDivElement>(null);
  const plane = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const [chosen, setChosen] = useState<number | null>(null);
  const fitting = Math.min(1, room.width / width, (room.height - HEADINGS_HEIGHT) / height);
  const across = room.width / width;
  const zoom = chosen ?? [fitting, Math.min(READABLE_ZOOM, across)].find((it) => it >= LEGIBLE_ZOOM) ?? READABLE_ZOOM;
  const pinned = useRef<{ onPlane: Point; onScreen: Point } | null>(null);
  const dragged = useRef(false);

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    // The outer size does not depend on the scroll bars, which in turn depend on the zoom.
    const measure = () => setRoom({ width: element.offsetWidth - 2, height: element.offsetHeight - 2 });
    const observer = new ResizeObserver(measure);
    observer.observe(element, { box: "border-box" });
    measure();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (pinned.current) {
      bring(pinned.current.onPlane, pinned.current.onScreen);
      pinned.current = null;
    }
  }, [zoom]);

  const bounds = (element: { current: HTMLElement | null }) => (element.current as HTMLElement).getBoundingClientRect();

  function middle(): Point {
    const { x, y, width, height } = bounds(frame);
    return { x: x + width / 2, y: y + height / 2 };
  }

  function bring(onPlane: Point, onScreen: Point) {
    const { x, y } = bounds(plane);
    frame.current?.scrollBy(x + onPlane.x * zoom - onScreen.x, y + onPlane.y * zoom - onScreen.y);
  }

  /** What is at this point of the screen stays there. */
  function zoomTo(wanted: number, onScreen = middle()) {
    const next = Math.min(MOST_ZOOM, Math.max(Math.min(LEAST_ZOOM, fitting), wanted));
    const { x, y } = bounds(plane);
    const onPlane = { x: (onScreen.x - x) / zoom, y: (onScreen.y - y) / zoom };
    pinned.current = next === zoom ? null : { onPlane, onScreen };
    setChosen(next);
  }

  /** Scrolls a node to the middle. Unless `always`, one that is in sight stays where it is. */
  function reveal(box: Box, always: boolean) {
    const [outer, inner] = [bounds(frame), bounds(plane)];
    const [left, top] = [inner.x + box.x * zoom, inner.y + (box.y - box.height / 2) * zoom];
    const inSight =
      left >= outer.left &&
      left + box.width * zoom <= outer.right &&
      top >= outer.top + HEADINGS_HEIGHT &&
      top + box.height * zoom <= outer.bottom;
    if (always || !inSight) {
      bring({ x: box.x + box.width / 2, y: box.y }, middle());
    }
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl. */
  function onWheel(event: WheelEvent) {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      zoomTo(zoom * 2 ** Math.max(-0.25, Math.min(0.25, -event.deltaY / 100)), event);
    }
  }

  function onPointerDown(press: PointerEvent) {
    const element = frame.current as HTMLElement;
    const onScrollBar =
      press.target === element && (press.offsetX >= element.clientWidth || press.offsetY >= element.clientHeight);
    dragged.current = false;
    if (press.pointerType === "touch" || press.button !== 0 || onScrollBar) {
      return;
    }
    const { scrollLeft, scrollTop } = element;
    const dragging = new AbortController();
    const move = (event: PointerEvent) => {
      dragged.current ||= Math.hypot(event.x - press.x, event.y - press.y) > DRAG_PIXELS;
      if (dragged.current) {
        element.scrollTo(scrollLeft + press.x - event.x, scrollTop + press.y - event.y);
      }
    };
    document.addEventListener("pointermove", move, { signal: dragging.signal });
    document.addEventListener("pointerup", () => dragging.abort(), { signal: dragging.signal });
  }

  /** The click that ends a drag means nothing. One from the keyboard has no `detail`. */
  function onClickCapture(event: MouseEvent) {
    if (dragged.current && event.detail > 0) {
      event.stopPropagation();
    }
  }

  return {
    frame,
    plane,
    zoom,
    room,
    reveal,
    zoomBy: (factor: number) => zoomTo(zoom * factor),
    fit: () => zoomTo(fitting),
    handlers: { onWheel, onPointerDown, onClickCapture },
  };
}
