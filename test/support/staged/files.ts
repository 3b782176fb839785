// The `staged` engine stands for a server, so it has no file to open early.
export const opensInBackground = () => false;
