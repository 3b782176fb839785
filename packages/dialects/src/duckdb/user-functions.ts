// A project's function on DuckDB: a macro. That only puts its arguments' text into its body, so their types are added by casts.
import { OWN_PREFIX } from "@whorl/core";
import { asQuery, replaceValues, soleExpression } from "@whorl/sql";
import { threePartNames } from "../names.ts";
import type { FunctionForm, Parameter, UserFunctions } from "../user-functions.ts";
import { syntax } from "./syntax.ts";

const { name: nameOf, quote, unquote, columnKey } = threePartNames(syntax);

const quoted = ({ name }: Parameter): string => quote(unquote(name));
const typed = (parameter: Parameter): string => `cast(${quoted(parameter)} as ${parameter.type})`;
const aliasOf = ({ name }: Parameter): string => quote(OWN_PREFIX + unquote(name));

function withParameters({ parameters, body }: FunctionForm, sqlFor: (parameter: Parameter) => string): string {
  return replaceValues(asQuery(body, syntax), syntax, ({ text }) => {
    const parameter = parameters.find(({ name }) => columnKey(unquote(name)) === columnKey(text));
    return parameter && sqlFor(parameter);
  });
}

/** In a subquery, the argument of `f(id)` would be taken for a column of the body's own table, so it is evaluated outside. */
function valueSql(form: FunctionForm): string {
  const expression = soleExpression(withParameters(form, typed), syntax);
  if (expression !== undefined) return expression;
  const query = `(\n${withParameters(form, aliasOf)}\n)`;
  const values = form.parameters.map((each) => `${typed(each)} as ${aliasOf(each)}`);
  return values.length > 0 ? `(select ${query} from (select ${values.join(", ")}))` : query;
}

/** Whether a call with some number of arguments would fit two forms. */
function differOnlyByType(forms: readonly FunctionForm[]): boolean {
  const required = ({ parameters }: FunctionForm): number =>
    parameters.filter((each) => each.default === undefined).length;
  const overlap = (a: FunctionForm, b: FunctionForm): boolean =>
    required(a) <= b.parameters.length && required(b) <= a.parameters.length;
  return forms.some((form, at) => forms.slice(0, at).some((other) => overlap(form, other)));
}

export const userFunctions: UserFunctions = {
  types: ["scalar", "aggregate"],
  showsBodies: true,
  statements(name, { forms }) {
    // A database file of the default storage version cannot hold a parameter's type.
    const hasTypes = differOnlyByType(forms);
    const declared = (each: Parameter): string =>
      quoted(each) + (hasTypes ? ` ${each.type}` : "") + (each.default === undefined ? "" : ` := ${each.default}`);
    const all = forms.map(
      (form) => `(${form.parameters.map(declared).join(", ")}) as cast(${valueSql(form)} as ${form.returns})`,
    );
    return [`create or replace macro ${nameOf(name)} ${all.join(",\n")}`];
  },
};
