// Gives warnings by the rules of `--warn-error`, for a command that opens no workspace.
export { withWarnings } from "../warnings/filter.ts";
