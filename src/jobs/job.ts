import { z } from 'zod';
import { BrowserDeltaError, InputError } from '../../model/errors.js';
import { BaselineMode, PredictorName, type SuiteRun } from '../../model/eval.js';
import type { CompactTotals } from '../compact-run.js';
import { ModelUnavailable } from '../llm/errors.js';

const CompactJob = z.object({
  kind: z.literal('compact'),
  run: z.string(),
  through: z.string().optional(),
  model: z.string().optional(),
  memoryTokens: z.number().int().min(0).optional(),
  maxTokens: z.number().int().min(0).optional(),
  ocr: z.boolean().optional(),
  listsSteps: z.boolean(),
});

const EvalJob = z.object({
  kind: z.literal('eval'),
  run: z.string(),
  predictor: PredictorName,
  compare: z.boolean().optional(),
  baselineContext: BaselineMode,
  goal: z.string().optional(),
  taskGoal: z.string().optional(),
  model: z.string().optional(),
  concurrency: z.number().int().min(1),
});

/** The work on one run, as plain data that can go to another thread or machine. */
export const Job = z.discriminatedUnion('kind', [CompactJob, EvalJob]);
export type Job = z.infer<typeof Job>;
export type CompactJob = z.infer<typeof CompactJob>;
export type EvalJob = z.infer<typeof EvalJob>;

export type ResultOf<Of extends Job> = Of extends CompactJob ? CompactTotals : Omit<SuiteRun, 'run'>;

/** A job's messages while it works. */
export interface Listener {
  line(text: string): unknown;
  warning(message: string): void;
  progress?(done: number, total: number): void;
}

export interface Failure {
  name: string;
  message: string;
  stack?: string;
}

/** How a job ended, and its undelivered messages. Plain data too. */
export type Outcome<Result = unknown> = { lines: string[]; warnings: string[] } & (
  | { result: Result }
  | { failure: Failure }
);

/** Where jobs are carried out. */
export interface Executor {
  /** How many jobs it may be given at once. */
  readonly lanes: number;
  /** A job that fails has an outcome too. It rejects only if no job can be carried out any more. */
  execute(job: Job, signal: AbortSignal): Promise<Outcome>;
  close(): Promise<void>;
}

/** The classes that decide an exit status, the narrowest first. */
const KINDS = { InputError, ModelUnavailable, BrowserDeltaError };

export function failedOutcome(error: unknown): Outcome<never> {
  const { name: own, message, stack } = error instanceof Error ? error : new Error(String(error));
  const [name = own] = Object.entries(KINDS).find(([, Kind]) => error instanceof Kind) ?? [];
  return { lines: [], warnings: [], failure: { name, message, stack } };
}

/** The error again, of the class that decides its exit status. */
export function errorOf(failure: Failure): Error {
  const [, Kind = Error] = Object.entries(KINDS).find(([name]) => name === failure.name) ?? [];
  return Object.assign(new Kind(failure.message), failure);
}
