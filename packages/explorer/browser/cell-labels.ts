// On a narrow screen a table's row is a block, far from the headings. CSS can show a heading only from the cell's own attribute.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** A type and a description say what they are. */
const EVIDENT = ".type, :has(> .type:only-child, > .prose)";

function label(main: HTMLElement): void {
  for (const table of main.querySelectorAll<HTMLTableElement>(".card > table:not(.grid):has(> thead)")) {
    const headings = table.tHead?.rows[0]?.cells;
    for (const cell of table.querySelectorAll<HTMLTableCellElement>(":scope > tbody > tr > * + td:not([colspan])")) {
      const heading = headings?.[cell.cellIndex]?.textContent;
      if (heading && !cell.matches(EVIDENT)) cell.dataset.label = heading;
      else delete cell.dataset.label;
    }
  }
}

/** Labels the cells of each new `content` before it is measured, and those of rows that are added later. */
export function useCellLabels(page: RefObject<HTMLElement | null>, content: unknown): void {
  useLayoutEffect(() => {
    const main = page.current as HTMLElement;
    const observer = new MutationObserver(() => label(main));
    label(main);
    observer.observe(main, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, [content]);
}
