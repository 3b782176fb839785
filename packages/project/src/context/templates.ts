// Parses templates, and turns what they raise into errors with a file and a line.
import { type Place, placeText, WhorlError } from "@whorl/core";
import { type BlockTag, type CallSite, parse, type Template, TemplateError } from "@whorl/jinja";

const BLOCK_TAGS: Readonly<Record<string, BlockTag>> = {
  test: { header: "signature" },
  data_test: { header: "signature" },
  materialization: { header: "options" },
};
const CALLERS_SHOWN = 6;

export function hasJinja(text: string): boolean {
  return /\{[{%#]/.test(text);
}

export function parseTemplate(text: string, { file, line }: Place): Template {
  return parse(text, { file, line, blockTags: BLOCK_TAGS });
}

function callers(chain: readonly CallSite[]): string[] {
  const lines = chain.slice(1).map((site, at) => {
    const macro = chain[at]?.macro;
    return `${macro && macro !== "caller" ? `in macro ${macro}, called` : "reached"} from ${placeText(site)}`;
  });
  return lines.length > CALLERS_SHOWN ? [...lines.slice(0, CALLERS_SHOWN - 2), "…", ...lines.slice(-1)] : lines;
}

/** An error from whorl or the warehouse keeps its code. `fallback` is the place of one that arose in no template. */
export function located(error: unknown, fallback: Place): unknown {
  const place = { file: fallback.file, line: fallback.line };
  if (error instanceof WhorlError && !error.place) {
    return new WhorlError(error.code, error.message, { place, hint: error.hint, cause: error });
  }
  if (!(error instanceof TemplateError)) return error;
  const known = error.cause instanceof WhorlError ? error.cause : undefined;
  const [site] = error.chain;
  const hint = [known?.hint ?? [], callers(error.chain)].flat().join("\n") || undefined;
  const code = known?.code ?? (error.kind === "syntax" ? "BAD_JINJA" : "RENDER_FAILED");
  return new WhorlError(code, error.message, {
    place: site ? { file: site.file, line: site.line } : place,
    hint,
    cause: error.cause,
  });
}
