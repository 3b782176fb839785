// A file of macros or snapshots is only searched for its blocks, so any other tag in it does nothing.
import { type Block, scanBlocks } from "@whorl/jinja";
import type { Problems } from "../problems.ts";

export function blocksIn(
  problems: Problems,
  text: string,
  file: string,
  tags: readonly string[],
  grade?: "advice",
): Block[] {
  const onStray = (keyword: string, line: number): void => {
    const message = `{% ${keyword} %} is ignored, as it stands outside any {% ${tags[0]} %}`;
    problems.warn("UnexpectedJinjaBlockDeprecation", message, { file, line }, { grade });
  };
  return scanBlocks(text, { file, tags, onStray });
}
