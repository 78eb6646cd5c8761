export type { EvalReport, EvalStep } from '../../model/eval.js';
export { type ReportOptions, scoreRun } from '../evals/evaluate-run.js';
export { replayCapture } from '../live/replay-capture.js';
export { events } from './events.js';
export { marbles } from './marbles.js';
export { loadRun, playRun } from './saved-run.js';
export { type NodeSketch, pageState, type TransitionSketch, transition } from './steps.js';
