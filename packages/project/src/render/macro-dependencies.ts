// The parameters of a macro and the macros that it calls, found without running it.
import { type Macro, remember } from "@whorl/core";
import { type CallNode, type Expression, type MacroNode, walk } from "@whorl/jinja";
import { idOf } from "../context/macro-library.ts";
import type { SharedRenderState } from "../context/shared-render-state.ts";
import { located } from "../context/templates.ts";

type Mention = readonly [how: "call" | "dispatch", name: string, namespace: string | null];

function textOf(node: Expression | undefined): string | null {
  return node?.kind === "literal" && typeof node.value === "string" ? node.value : null;
}

function mentionIn({ callee, args, kwargs }: CallNode): Mention | undefined {
  if (callee.kind === "name") return ["call", callee.name, null];
  if (callee.kind !== "attribute" || callee.object.kind !== "name") return undefined;
  if (callee.object.name !== "adapter" || callee.name !== "dispatch") return ["call", callee.name, callee.object.name];
  const [name, namespace = null] = ["macro_name", "macro_namespace"].map((key, at) =>
    textOf(args[at] ?? kwargs.find((each) => each.name === key)?.value),
  );
  return name ? ["dispatch", name, namespace] : undefined;
}

function mentionsIn(tree: MacroNode): Mention[] {
  const mentions = new Map<string, Mention>();
  walk(tree, (node) => {
    const mention = node.kind === "call" && mentionIn(node);
    if (mention) mentions.set(mention.join(" "), mention);
  });
  return [...mentions.values()];
}

interface Outline {
  readonly parameters: readonly string[];
  readonly mentions: readonly Mention[];
}

export function macroOutline({ setup, library }: SharedRenderState, macro: Macro): Outline {
  return remember(setup.cache, "macro-calls", setup.hash(macro.macro_sql), () => {
    try {
      const tree = library.tree(macro);
      return { parameters: tree.parameters.map(({ name }) => name), mentions: mentionsIn(tree) };
    } catch (error) {
      throw located(error, macro.whorl);
    }
  });
}

export function macroDependencies(shared: SharedRenderState, macro: Macro): string[] {
  const { library } = shared;
  const { mentions } = macroOutline(shared, macro);
  const found = mentions.flatMap(([how, name, namespace]) => {
    if (how === "dispatch") return library.dispatch(name, namespace, macro.package_name) ?? [];
    if (namespace !== null) return library.inPackage(namespace, name) ?? [];
    return library.defined(name, macro.package_name) ?? library.builtin(name) ?? [];
  });
  return [...new Set(found.map(idOf))].filter((id) => id !== macro.unique_id);
}
