// core's `Renderer`: turns the nodes of a parsed project into SQL.
import { isPythonModel, type JsonObject, type Project, plainYaml, type Renderer } from "@whorl/core";
import { type Callable, idOf, isBuiltin } from "../context/macro-library.ts";
import type { Setup } from "../context/setup.ts";
import { varsFor } from "../context/vars.ts";
import { compileNode, compileText, locateLine } from "./compile.ts";
import { materializationOf, materialize, measureAudit } from "./materialize.ts";
import { ProjectView, type RendererOptions } from "./project-view.ts";
import { compilePython } from "./python-model.ts";
import { renderQueryComment } from "./query-comment.ts";
import { callMacro, runOperation } from "./run-macro.ts";
import { askStrategy, strategyOf } from "./snapshot-strategy.ts";

export function createRenderer(setup: Setup, project: Project, settings: RendererOptions = {}): Renderer {
  const view = new ProjectView(setup, project, settings);
  const { queryComment: comment } = setup;
  const identify = (macro: Callable): { id: string; hash: string } => ({
    id: idOf(macro),
    hash: isBuiltin(macro) ? macro.name : view.hashOf(macro),
  });
  return {
    resolve: (node) => view.resolve(node),
    render: (node, options = {}) => (isPythonModel(node) ? compilePython : compileNode)(view, node, options),
    keyOf: (node, asked, more) => view.keyOf(node, asked, more),
    renderText: (node, text, options = {}) => compileText(view, node, text, options),
    vars: (node) => plainYaml({ ...varsFor(setup, node.package_name), ...setup.cliVars } as JsonObject) as JsonObject,
    locate: (node, line, options = {}) => locateLine(view, node, line, options),
    defines: (node, macro) => view.library.override(macro, node.package_name) !== undefined,
    callMacro: (node, macro, args, options) => callMacro(view, node, macro, args, options),
    runOperation: (macro, args, warehouse) => runOperation(view, macro, args, warehouse),
    customMaterialization(node) {
      const found = materializationOf(view, node);
      return found?.entry && identify(found.cause);
    },
    creationMacro(node) {
      const found = materializationOf(view, node);
      return found && !found.entry ? identify(found.cause) : undefined;
    },
    materialize: (node, sql, options) => materialize(view, node, sql, options),
    hasCustomStrategy: (node) => strategyOf(view, node) !== undefined,
    snapshotStrategy: (node, sql, exists, options) => askStrategy(view, node, sql, exists, options),
    queryComment: comment && ((node) => renderQueryComment(view, node, comment)),
    measureAudit: (node, sql, options) => measureAudit(view, node, sql, options),
  };
}
