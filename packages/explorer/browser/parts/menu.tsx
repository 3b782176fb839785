// On a narrow screen, the button that shows the tree in place of the page. Escape brings the page back.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  readonly open: boolean;
  readonly setOpen: (open: boolean) => void;
}

export function MenuButton({ open, setOpen }: Props): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (!open) return undefined;
    const tree = document.getElementById("tree");
    (tree?.querySelector<HTMLElement>("[aria-current]") ?? tree?.querySelector<HTMLElement>("summary, a"))?.focus();
    const close = ({ key, defaultPrevented }: KeyboardEvent): void => {
      if (key !== "Escape" || defaultPrevented) return;
      setOpen(false);
      button.current?.focus();
    };
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, [open]);
  return (
    <button
      ref={button}
      type="button"
      class="menu"
      aria-label="Project menu"
      aria-controls="tree"
      aria-expanded={open}
      onClick={() => setOpen(!open)}
    >
      <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
        <path
          d={open ? "M3 3l10 10M13 3L3 13" : "M2 3.5h12M2 8h12M2 12.5h12"}
          stroke="currentColor"
          stroke-width="1.5"
          stroke-linecap="round"
        />
      </svg>
    </button>
  );
}
