// The node for SQL that is given on the command line.
import type { Project, QueryNode } from "@whorl/core";
import { Linker } from "../graph/linker.ts";
import type { Parse } from "../parse-context.ts";
import { checksumOf } from "./drafts.ts";
import { fileNode } from "./file-node.ts";

const NAME = "inline_query";

/** Messages name `flag` in place of a file. */
export function inlineNode(parse: Parse, project: Project, sql: string, flag: string = "--inline"): QueryNode {
  const { root } = parse;
  const unlinked = fileNode(parse, {
    type: "sql_operation",
    pkg: root,
    name: NAME,
    fqn: [root.name, "sql", NAME],
    path: `sql/${NAME}`,
    original: flag,
    code: sql,
    line: 1,
    checksum: checksumOf(sql),
  });
  // It runs even where the project disables its models by default.
  const enabled = { ...unlinked, config: { ...unlinked.config, enabled: true } };
  const node = new Linker(parse, [...project.nodes.values(), ...project.disabled], true).link(enabled);
  parse.problems.throwErrors();
  return node as QueryNode;
}
