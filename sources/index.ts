export type { ReadOptions } from './files.js';
export { fromJsonl, type JsonlOptions } from './from-jsonl.js';
export type { StepSource } from './pacing/step-source.js';
export { fromRun } from './run/from-run.js';
