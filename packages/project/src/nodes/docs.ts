// Docs blocks, and the descriptions that quote them with `doc()`.
import { didYouMean, type JsonObject, WhorlError } from "@whorl/core";
import { scanBlocks } from "@whorl/jinja";
import type { Entry } from "../files/entry.ts";
import { type SourceFile, textOf } from "../files/package-files.ts";
import { propertyScope } from "../files/properties.ts";
import type { Package, Parse } from "../parse-context.ts";
import { createYamlRenderer, type YamlRenderer } from "../render/yaml-renderer.ts";

export interface Description {
  readonly description: string;
  /** The unique ids of the blocks that it quotes. */
  readonly doc_blocks: readonly string[];
}

export class Docs {
  /** By unique id, in the manifest's shape. */
  readonly blocks: Record<string, JsonObject> = {};
  private readonly parse: Parse;
  private readonly renderers = new Map<Package, YamlRenderer>();
  private quoted: string[] = [];

  constructor(parse: Parse) {
    this.parse = parse;
    const renderer = createYamlRenderer(parse.setup, {});
    for (const pkg of parse.packages) parse.problems.each(pkg.files.docs, (file) => this.read(pkg, file, renderer));
  }

  /** The entry's `description`. A fault in it is reported, and leaves it empty. */
  describe(pkg: Package, entry: Entry): Description {
    this.quoted = [];
    const description = this.parse.problems.attempt(() => {
      const text = entry.text("description") ?? "";
      return text.includes("{") ? this.rendererFor(pkg).text(text, entry.placeOf("description")) : text;
    });
    return { description: description ?? "", doc_blocks: this.quoted };
  }

  private read(pkg: Package, source: SourceFile, renderer: YamlRenderer): void {
    // A README among the models may hold anything.
    if (!/\{%[-+]?\s*docs\b/.test(source.saved ?? "")) return;
    const { file } = source;
    this.parse.problems.each(scanBlocks(textOf(source), { file, tags: ["docs"] }), ({ name, line, body, bodyLine }) => {
      const unique_id = `doc.${pkg.name}.${name}`;
      const other = this.blocks[unique_id];
      if (other) {
        const hint = `The other is in ${pkg.prefix}${other.original_file_path}. Rename or remove one.`;
        throw new WhorlError("DUPLICATE", `Two docs blocks are named '${name}'`, { place: { file, line }, hint });
      }
      this.blocks[unique_id] = {
        name,
        resource_type: "doc",
        package_name: pkg.name,
        path: source.path,
        original_file_path: source.original,
        unique_id,
        block_contents: renderer.text(body, { file, line: bodyLine }).trim(),
      };
    });
  }

  private rendererFor(pkg: Package): YamlRenderer {
    let renderer = this.renderers.get(pkg);
    if (!renderer) {
      const doc = (name: string, owner: string | undefined): string => this.quote(name, owner, pkg);
      renderer = createYamlRenderer(this.parse.setup, { ...propertyScope(this.parse, pkg), doc });
      this.renderers.set(pkg, renderer);
    }
    return renderer;
  }

  private quote(name: string, owner: string | undefined, from: Package): string {
    const owners = owner ? [owner] : [this.parse.root, from, ...this.parse.packages].map((pkg) => pkg.name);
    const id = owners.map((each) => `doc.${each}.${name}`).find((each) => each in this.blocks);
    if (!id) {
      const names = Object.values(this.blocks).map((block) => String(block.name));
      throw new WhorlError("UNKNOWN_DOC", `There is no docs block named '${name}'`, { hint: didYouMean(name, names) });
    }
    this.quoted.push(id);
    return String(this.blocks[id]?.block_contents);
  }
}
