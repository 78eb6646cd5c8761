import type { Action } from '../../model/action.js';
import { ContextMode, type Usage } from '../../model/eval.js';
import type { Observation } from '../../model/observation.js';
import type { Transition } from '../../model/transition.js';
import { type AgentOptions, runAgent } from '../agent/run-agent.js';
import { Contexts } from '../llm/contexts.js';
import type { OpenEpisode } from './episode-browser.js';
import { type Score, scoreOf, UNFINISHED } from './harness.js';
import { playAction } from './script.js';

export interface EpisodeResult extends Score {
  /** The raw reward is above 0, as BrowserGym has it. */
  success: boolean;
  actions: number;
  failed_actions: number;
  /** For each context, its size before each action, added up. */
  tokens: Record<ContextMode, number>;
  /** What the model charged, if the agent played. */
  usage: Usage | null;
}

export type Player = { script: readonly Action[] } | { agent: Omit<AgentOptions, 'goal' | 'isOver'> };

/** Plays until the page ends the episode or the player stops, and closes the session. */
export async function play(episode: OpenEpisode, player: Player): Promise<EpisodeResult> {
  const { session, page, goal } = episode;
  const steps: Transition[] = [];
  const observations = new Map<number, Observation>();
  // `act` rejects with whatever error ends these streams.
  const error = (): void => {};
  session.transitions$.subscribe({ next: (transition) => steps.push(transition), error });
  session.observations$.subscribe({ next: (observation) => observations.set(observation.step, observation), error });

  let score = UNFINISHED;
  let usage: Usage | null = null;
  const isOver = async (): Promise<boolean> => {
    // No script runs in a page while its dialog is open.
    if (!steps.at(-1)?.after.state.dialog) score = await scoreOf(page);
    return score.done;
  };
  try {
    if ('agent' in player) ({ usage } = await runAgent(session, { ...player.agent, goal, isOver }));
    else {
      await session.observe();
      for (const action of player.script) {
        await playAction(episode, action, (steps.at(-1) as Transition).after.state);
        if (await isOver()) break;
      }
    }
    if (!score.done) await isOver();
  } finally {
    await session.close();
  }
  const acted = steps.filter(({ action }) => action.type !== 'observe');
  const failed_actions = acted.filter(({ result }) => !result.ok).length;
  const tokens = await tokensOf(steps, observations);
  return { ...score, success: score.reward > 0, actions: acted.length, failed_actions, tokens, usage };
}

async function tokensOf(
  steps: readonly Transition[],
  observations: ReadonlyMap<number, Observation>,
): Promise<EpisodeResult['tokens']> {
  const tokens = { compact: 0, full_state: 0, vision_full_state: 0 };
  if (!steps[0]) return tokens;
  const contexts = new Contexts(steps[0].settings.model);
  for (const step of steps) {
    const modes = step.action.type === 'observe' ? [] : ContextMode.options;
    for (const mode of modes) tokens[mode] += (await contexts.of(mode)).tokens;
    contexts.add(step, observations.get(step.step));
  }
  return tokens;
}
