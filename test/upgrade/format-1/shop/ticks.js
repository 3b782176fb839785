// Gives the two keys after the cursor.
export default ({ cursor }) =>
  ["A5431", "A5432", "A5433"]
    .filter((k) => k > (cursor ?? ""))
    .slice(0, 2)
    .map((k) => ({ k }));
