import { type ComponentChild, render } from "preact";
import "./theme.css";
import { Tooltip } from "./controls/Tooltip";
import { setMessages } from "./messages";
import { setRoot } from "./urls";

/** Renders a page into the element that the host wrote, from that element's data attributes. */
export function mount(id: string, page: (data: DOMStringMap) => ComponentChild): void {
  const element = document.getElementById(id);
  if (element === null) {
    throw new Error(`The page has no element #${id}`);
  }
  setRoot(element.dataset.root ?? "");
  setMessages(JSON.parse(element.dataset.messages ?? "{}"));
  element.classList.add("dbt-page");
  render(
    <>
      {page(element.dataset)}
      <Tooltip />
    </>,
    element,
  );
}
