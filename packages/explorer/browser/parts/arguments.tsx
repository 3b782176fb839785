// A macro's signature, and what is known of each of its arguments.
import type { JSX } from "preact";
import type { Item } from "../data.ts";
import { Markdown } from "./markdown.tsx";

export function Arguments({ item }: { readonly item: Item }): JSX.Element | null {
  const { signature, arguments: all = [] } = item;
  if (signature === undefined) return null;
  const [hasTypes, hasTexts] = [all.some(({ type }) => type), all.some(({ description }) => description)];
  return (
    <section aria-label="Arguments">
      <header>
        <h2>Arguments</h2>
      </header>
      <p class="signature">
        <code>{signature}</code>
      </p>
      {all.length > 0 && (
        <div class="card scrolls">
          <table class="arguments">
            <thead>
              <tr>
                <th>Name</th>
                {hasTypes && <th>Type</th>}
                <th>Default</th>
                {hasTexts && <th>Description</th>}
              </tr>
            </thead>
            <tbody>
              {all.map(({ name, type, default: value, description = "", isUndeclared }) => (
                <tr key={name}>
                  <th scope="row">
                    <code>{name}</code>
                    {isUndeclared && <small>not in the signature</small>}
                  </th>
                  {hasTypes && <td class="type">{type}</td>}
                  <td>{value !== undefined && <code>{value}</code>}</td>
                  {hasTexts && <td>{description && <Markdown text={description} />}</td>}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
