import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { findDotEnv, withDotEnv } from "../src/index.ts";

const dir = mkdtempSync(join(tmpdir(), "whorl-"));
afterAll(() => rmSync(dir, { recursive: true }));

function read(text: string | Buffer, shell = {}) {
  writeFileSync(join(dir, ".env"), text);
  return withDotEnv(shell, join(dir, ".env"));
}

test.each([
  ["\uFEFFA=1\r\n\r\n# note\r\n  export B = two words  \r\n", { A: "1", B: "two words" }],
  ["A=pa#ss # note\nB=#1\nC= # note\nD=\nE\nF=a=b", { A: "pa#ss", B: "#1", C: "", D: "", F: "a=b" }],
  [`A="x\\ny \\"z\\" # in" # out\nB='x\\n\\'y'\nC=it's`, { A: 'x\ny "z" # in', B: "x\\n'y", C: "it's" }],
  ['A="one\r\ntwo"\r\nB=C:\\new\\table', { A: "one\ntwo", B: "C:\\new\\table" }],
  [`A=1\nA=2\nB=\${A}-\${NONE:-x}-\${NONE}-$A`, { A: "2", B: "2-x--$A" }],
])("%j", (text, env) => expect(read(text)).toEqual({ env, warnings: [] }));

test("the shell wins, also in a reference, with an empty value, and in a flag's other spelling", () => {
  const shell = { A: "shell", E: "", DBT_TARGET: "dev" };
  expect(read(`A=file\nB=\${A}\nE=file\nDBT_ENGINE_TARGET=prod`, shell).env).toEqual({ ...shell, B: "shell" });
  expect(read("A=1", { WHORL_NO_DOTENV: "1" }).env.A).toBeUndefined();
});

test("a bad line is named but not quoted, and another encoding is refused", () => {
  const { env, warnings } = read('A=1\nPASSWORD: hunter2\nB="open\nC=3');
  expect(env).toEqual({ A: "1", C: "3" });
  expect(warnings.map(({ place }) => place?.line)).toEqual([2, 3]);
  expect(JSON.stringify(warnings)).not.toContain("hunter2");
  for (const encoding of ["utf16le", "latin1"] as const)
    expect(() => read(Buffer.from("A=café", encoding))).toThrow("not UTF-8");
});

test("the nearest file is found, past a Python environment of its name", () => {
  read("A=1");
  mkdirSync(join(dir, "project/.env"), { recursive: true });
  expect(findDotEnv(join(dir, "project"))).toBe(join(dir, ".env"));
});
