// The backslash escapes of Python's string literals.

const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/gs;

export const CONTROL_ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};

/** An unknown escape keeps its backslash, so that `'\d'` works as a pattern. A cut-off `\x` or `\u` is refused. */
export function decodeEscapes(text: string, refuse: (message: string) => never): string {
  if (!text.includes("\\")) return text;
  return text.replace(ESCAPE, (whole, octal: string | undefined, hex: string | undefined, char: string) => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    if (hex) return String.fromCodePoint(Number.parseInt(hex.slice(1), 16));
    if ("xuU".includes(char)) refuse(`the escape '${whole}' is incomplete; write '\\${whole}' for a backslash`);
    if (char === "\n") return "";
    return char === "'" || char === '"' ? char : (CONTROL_ESCAPES[char] ?? whole);
  });
}
