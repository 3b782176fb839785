// A project's function on Trino: one SQL routine for each form. Its body is an expression, and can read no table.
import { WhorlError } from "@whorl/core";
import { asQuery, soleExpression } from "@whorl/sql";
import { threePartNames } from "../names.ts";
import type { UserFunctions } from "../user-functions.ts";
import { syntax } from "./syntax.ts";

const { name: nameOf } = threePartNames(syntax);

export const userFunctions: UserFunctions = {
  types: ["scalar"],
  showsBodies: false,
  statements: (name, { forms, volatility }) =>
    forms.map(({ parameters, returns, body }) => {
      const defaulted = parameters.find((each) => each.default !== undefined);
      if (defaulted) {
        throw new WhorlError(
          "UNSUPPORTED",
          `trino has no default arguments, and '${defaulted.name}' has a default_value`,
          {
            hint: "Add an overload without that argument.",
          },
        );
      }
      const list = parameters.map((each) => `${each.name} ${each.type}`).join(", ");
      const head = `create or replace function ${nameOf(name)} (${list}) returns ${returns}`;
      const query = asQuery(body, syntax);
      const value = soleExpression(query, syntax) ?? `(\n${query}\n)`;
      return `${head}${volatility === "non-deterministic" ? " not deterministic" : ""} return cast(${value} as ${returns})`;
    }),
};
