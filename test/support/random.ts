// Choices drawn from a seed.
export function randomFrom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  function below(bound: number): number {
    state = (state + 0x7f4a7c15) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % bound;
  }
  return {
    below,
    chance: (percent: number) => below(100) < percent,
    pick: <T>(choices: readonly T[]): T => choices[below(choices.length)],
  };
}

export type Random = ReturnType<typeof randomFrom>;
