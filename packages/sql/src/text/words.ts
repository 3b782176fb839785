// Sets of keywords and function names, written as text and split on first use so that importing costs nothing.

export type WordSet = (word: string) => boolean;

export function words(list: string): WordSet {
  let set: Set<string> | undefined;
  return (word) => {
    set ??= new Set(list.trim().split(/\s+/));
    return set.has(word);
  };
}
