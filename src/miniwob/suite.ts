import { z } from 'zod';
import type { Action } from '../../model/action.js';
import { InputError } from '../../model/errors.js';
import type { FieldPath } from '../../model/input/json.js';
import { fieldError, validated } from '../../model/input/validate.js';
import { readJson } from '../../sources/files.js';
import { parseScript } from './script.js';
import { taskNameOf } from './task-pages.js';

/** What to play. With no actions, the agent plays. */
export interface EpisodePlan {
  task: string;
  seed?: number;
  runId?: string;
  goal?: string;
  actions?: Action[];
}

const Episode = z.looseObject({
  env_id: z.string(),
  run_id: z.string().optional(),
  goal: z.string().optional(),
  seed: z.number().int().min(0).optional(),
  actions: z.array(z.string()).optional(),
});
const Suite = z.looseObject({ episodes: z.array(Episode).min(1, 'the suite has no episodes') });

export async function readEpisodes(file: string): Promise<EpisodePlan[]> {
  const document = await readJson(file);
  function at<Value>(field: FieldPath, read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      throw error instanceof InputError ? fieldError(document, ['episodes', ...field], error.message) : error;
    }
  }
  return validated(Suite, document).episodes.map(({ env_id, run_id, goal, seed, actions }, index) => ({
    task: at([index, 'env_id'], () => taskNameOf(env_id)),
    seed,
    runId: run_id,
    goal,
    actions: actions?.flatMap((text, line) => at([index, 'actions', line], () => parseScript(text))),
  }));
}
