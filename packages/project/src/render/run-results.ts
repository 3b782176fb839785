// What `on-run-end` hooks see of the run: `results`, `schemas` and `database_schemas`.
import { costFields, isDataNode, isEphemeral, type NodeResult, ownTime, threadOf } from "@whorl/core";
import { Dict, float, PyFunction, PySet, parseTemporal, Tuple, type Value } from "@whorl/jinja";
import { entriesOf, valueFrom } from "../context/data.ts";
import { nodeValue } from "../context/node-members.ts";

/** A dictionary that stands for one of dbt's objects, and so has their `to_dict`. */
class DbtObject extends Dict {
  override getAttr(name: string): Value | undefined {
    return name === "to_dict" ? new PyFunction(name, () => new Dict(this.entries())) : undefined;
  }
}

/** A key that is not set reads as none. */
class ConfigObject extends DbtObject {
  override getItem(key: Value): Value {
    return this.get(key) ?? null;
  }
}

function objectOf(fields: Readonly<Record<string, Value>>): Dict {
  return new DbtObject(Object.entries(fields));
}

/** dbt's timings are in UTC, and carry no zone. */
function naiveUtc(at: number): Value {
  return parseTemporal("datetime", new Date(at).toISOString().slice(0, -1)) ?? null;
}

function resultValue(result: NodeResult): Value {
  const { status, code, message = null, rowsAffected, failures = null, startedAt, finishedAt } = result;
  const node = new DbtObject(nodeValue(result.node).entries());
  node.set("config", new ConfigObject(entriesOf(node.get("config"))));
  node.set("compiled_code", result.compiled ?? null);
  const stage = (name: string, end: number): Value =>
    objectOf({ name, started_at: naiveUtc(startedAt), completed_at: naiveUtc(end) });
  return objectOf({
    node,
    status,
    message,
    failures,
    thread_id: threadOf(result),
    execution_time: float(ownTime(result) / 1000),
    adapter_response: valueFrom({
      _message: message ?? code,
      code,
      rows_affected: rowsAffected,
      ...costFields(result.cost),
    }),
    timing: status === "skipped" ? [] : [stage("compile", startedAt), stage("execute", finishedAt)],
  });
}

export function resultsMember(results: readonly NodeResult[], name: string): Value | undefined {
  if (name === "results") return results.map(resultValue);
  if (name !== "schemas" && name !== "database_schemas") return undefined;
  const places = results.flatMap(({ node, status }) => {
    if (status !== "success" || !isDataNode(node) || isEphemeral(node)) return [];
    return [name === "schemas" ? node.schema : new Tuple([node.database, node.schema])];
  });
  return [...new PySet(places).iterate()];
}
