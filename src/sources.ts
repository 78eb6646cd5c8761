// `browserdelta/sources`. It is here because watching a browser takes operators too, which `sources/` may not import.
export * from '../sources/index.js';
export { fromBrowser } from './tail/from-browser.js';
