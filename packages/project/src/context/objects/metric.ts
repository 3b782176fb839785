// What `metric()` gives. While parsing, only the names that it was called with are known.
import { ChainableUndefined, type Dict, PyObject, type Value } from "@whorl/jinja";

export class MetricValue extends PyObject {
  readonly typeName = "MetricReference";

  constructor(
    private readonly name: string,
    private readonly packageName: string | null,
    private readonly node?: Dict,
  ) {
    super();
  }

  override getAttr(key: string): Value | undefined {
    if (key === "metric_name") return this.name;
    if (key === "package_name") return this.packageName;
    return this.node ? this.node.get(key) : new ChainableUndefined(key);
  }

  override str(): string {
    return this.name;
  }
}
