import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "../Icon";

interface Props {
  icon?: IconName;
  kind?: "primary" | "destructive" | "tertiary";
  /** The name of a button that shows only its icon. */
  label?: string;
  /** Disables the button and says why. It can still be hovered and focused, so that the reason can be read. */
  refusal?: string;
  disabled?: boolean;
  type?: "button" | "submit";
  onClick?: () => void;
  children?: ComponentChildren;
}

const CLASSES = {
  primary: "jenkins-button--primary",
  destructive: "jenkins-button--primary dbt-destructive-color",
  tertiary: "jenkins-button--tertiary",
};

export function Button({ icon, kind, label, refusal, disabled, type = "button", onClick, children }: Props) {
  const off = disabled === true || refusal !== undefined;
  return (
    <button
      type={type}
      class={`jenkins-button ${kind ? CLASSES[kind] : ""} ${label ? "dbt-icon-button" : ""}`}
      aria-label={label}
      aria-disabled={off}
      data-tip={refusal ?? label}
      onClick={(event) => (off ? event.preventDefault() : onClick?.())}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
