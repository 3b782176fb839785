// Light or dark: the system's choice, until the reader makes another.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { withStorage } from "../storage.ts";

const KEY = "whorl-theme";

export function ThemeButton(): JSX.Element {
  const [chosen, choose] = useState(() => withStorage(() => localStorage.getItem(KEY)));
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  useLayoutEffect(() => {
    if (!chosen) return;
    document.documentElement.style.colorScheme = chosen;
    withStorage(() => localStorage.setItem(KEY, chosen));
  }, [chosen]);
  return (
    <button type="button" aria-label="Dark mode" aria-pressed={dark} onClick={() => choose(dark ? "light" : "dark")}>
      <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
