export { assertRunIsNew, createRun, type RunOptions, type RunWriter } from './create-run.js';
