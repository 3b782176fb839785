// `whorl parse`: checks the project, and writes its manifest. It does not touch the warehouse.
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";

export const parse: Command = {
  name: "parse",
  describe: "Check the project and write manifest.json",
  options: {},
  async run(context): Promise<number> {
    const project = await (await import("@whorl/workspace/list")).parse(callOf(context));
    const counts = new Map<string, number>();
    for (const { resource_type: type } of project.nodes.values()) counts.set(type, (counts.get(type) ?? 0) + 1);
    const found = [...counts].sort().map(([type, count]) => `${type}=${count}`);
    context.printer.info([`Parsed ${project.name}.`, ...found].join("  "));
    return 0;
  },
};
