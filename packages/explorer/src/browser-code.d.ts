/** ../browser, bundled and minified. scripts/browser-code.mjs supplies this module to the bundler. */
declare module "whorl:browser-code" {
  export const script: string;
  export const style: string;
}
