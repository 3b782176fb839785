// The `staged` engine stands for a server, so no file tells whether it has changed, and no build is skipped by a receipt.
export const fileStampOf = () => undefined;
export const opensInBackground = () => false;
