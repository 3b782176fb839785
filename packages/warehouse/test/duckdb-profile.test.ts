// The statements for profiles that name a service, which no test may reach.
import type { JsonObject } from "@whorl/core";
import { expect, test } from "vitest";
import { readProfile } from "../src/duckdb/profile.ts";
import type { EngineOptions } from "../src/engine.ts";

function read(profile: JsonObject) {
  const said: unknown[] = [];
  const options = { profile, baseDir: "/p", projectDir: "/p", emit: (event: unknown) => said.push(event) };
  const { config, setup, settings } = readProfile(options as unknown as EngineOptions);
  return { config, statements: setup.map(({ sql }) => sql.trim()), settings, said };
}

const plugins = [{ module: "motherduck", config: { token: "it's" } }];

test("MotherDuck's token opens the target's own database", () => {
  const { config, statements, said } = read({ path: "md:shop", plugins });
  expect(config.motherduck_token).toBe("it's");
  expect({ statements, said }).toEqual({ statements: [], said: [] });
});

test("its options are set once, before it is attached, and saas_mode last", () => {
  const attach = [{ path: "md:shop?saas_mode=1" }];
  const { config, statements, settings } = read({ attach, plugins, settings: { motherduck_attach_mode: "single" } });
  expect(statements).toEqual([
    "set motherduck_token = 'it''s'",
    "set motherduck_attach_mode = 'single'",
    "set motherduck_saas_mode = '1'",
    "attach if not exists 'md:shop'",
  ]);
  expect({ settings, token: config.motherduck_token }).toEqual({ settings: [], token: undefined });
});

test("any other plugin is named as ignored", () => {
  const { said } = read({ plugins: [...plugins, { module: "excel" }] });
  expect(said).toEqual([expect.objectContaining({ text: expect.stringMatching(/`plugins` is ignored.*: excel\.$/) })]);
});
