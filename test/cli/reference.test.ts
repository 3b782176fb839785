// docs/cli.md and docs/selection.md, against the CLI.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../packages/cli/src/commands/index.ts";
import { GLOBAL_FLAGS } from "../../packages/cli/src/flags/global.ts";
import { BUILD_FLAGS } from "../../packages/cli/src/flags/shared.ts";
import { root } from "../support/project.ts";
import { bookshop, listed } from "./support.ts";

const [cli, selection] = ["cli", "selection"].map((name) => readFileSync(join(root, `docs/${name}.md`), "utf8"));

test("every command, every global flag and every flag of build is in the reference", () => {
  const commands = COMMANDS.map(({ name }) => name.split(" ")[0]);
  expect(commands.filter((name) => !cli.includes(`\`${name}`))).toEqual([]);
  const flags = Object.keys({ ...GLOBAL_FLAGS, ...BUILD_FLAGS });
  expect(flags.filter((name) => !new RegExp(`--(no-)?${name}[\` ]`).test(cli + selection))).toEqual([]);
});

test("every flag that a command's help shows is on some page", () => {
  const manual = readdirSync(join(root, "docs")).flatMap((name) =>
    name.endsWith(".md") ? readFileSync(join(root, "docs", name), "utf8") : [],
  );
  const shown = COMMANDS.flatMap(({ options }) => Object.entries(options).filter(([, flag]) => flag.describe));
  const isMentioned = (name: string) => manual.some((page) => new RegExp(`--(no-)?${name}(?![\\w-])`).test(page));
  expect(shown.map(([name]) => name).filter((name) => !isMentioned(name))).toEqual([]);
});

test("the examples of selection print what the page shows", async () => {
  const p = bookshop({ "selectors.yml": /```yaml\n(.*?)```/s.exec(selection)?.[1] });
  const examples = [...selection.matchAll(/^\$ whorl (.*)\n([^$`]*)/gm)];
  expect(examples).not.toEqual([]);
  for (const [, args, printed] of examples) expect((await p.ok(args)).stdout).toBe(printed);
  const marts = await listed(p, "-s marts.*");
  expect([await listed(p, ""), await listed(p, "--selector nightly")]).toEqual([marts, marts]);
});
