/** ../browser, bundled and minified. scripts/browser-code.mjs supplies this module to the bundler and to the tests. */
declare module "whorl:browser-code" {
  export const script: string;
  export const style: string;
}
