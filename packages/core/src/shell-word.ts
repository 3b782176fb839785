// Quoting for a command that the user is to paste.

export function shellWord(text: string): string {
  if (/^[\w./:+-]+$/.test(text)) return text;
  // Windows knows only double quotes, but other shells expand these inside them.
  return /["$`!]|\\(\\|$)/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`;
}
