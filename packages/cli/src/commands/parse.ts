// `whorl parse`: checks the project, and writes its manifest. It does not touch the warehouse.
import { defineCommand } from "../command.ts";

export const parse = defineCommand({
  name: "parse",
  describe: "Check the project and write manifest.json",
  options: {},
  async run({ call, printer }): Promise<void> {
    const project = await (await import("@whorl/workspace/list")).parse(call);
    const counts = new Map<string, number>();
    for (const { resource_type: type } of project.nodes.values()) counts.set(type, (counts.get(type) ?? 0) + 1);
    const found = [...counts].sort().map(([type, count]) => `${type}=${count}`);
    printer.info([`Parsed ${project.name}.`, ...found].join("  "));
  },
});
