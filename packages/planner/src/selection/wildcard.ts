// Shell wildcards as Python's fnmatch reads them: `*`, `?`, `[abc]` and `[!abc]`, with letter case respected.

export type TextTest = (text: string) => boolean;

const PIECE = /\[!?\]?[^\]]*\]|./gsu;

export function hasWildcard(pattern: string): boolean {
  return /[*?[\]]/.test(pattern);
}

function characterTest(piece: string): TextTest {
  if (piece === "?") return () => true;
  if (piece.length <= 2) return (character) => character === piece;
  const negated = piece[1] === "!";
  const ranges = [...piece.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (character) => ranges.some(([, low = "", high = low]) => low <= character && character <= high) !== negated;
}

/** Goes back only as far as the last `*`, so no pattern takes longer than its length times the text's. */
export function wildcard(pattern: string): TextTest {
  if (pattern === "*") return () => true;
  if (!hasWildcard(pattern)) return (text) => text === pattern;
  const tests = (pattern.match(PIECE) ?? []).map((piece) => (piece === "*" ? undefined : characterTest(piece)));
  return (text) => {
    const characters = [...text];
    let [at, next, star, starAt] = [0, 0, -1, 0];
    while (at < characters.length) {
      if (next < tests.length && !tests[next]) [star, starAt] = [next++, at];
      else if (tests[next]?.(characters[at] ?? "")) [at, next] = [at + 1, next + 1];
      else if (star < 0) return false;
      else [at, next] = [++starAt, star + 1];
    }
    return tests.slice(next).every((test) => !test);
  };
}
