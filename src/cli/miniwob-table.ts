import { ContextMode } from '../../model/eval.js';
import { groupBy } from '../../model/sequence.js';
import { printable } from '../../model/text.js';
import type { EpisodeResult } from '../miniwob/play.js';
import { aligned } from './eval-table.js';

/** A line of `bd-flow miniwob --json`. */
export interface EpisodeRow extends EpisodeResult {
  env_id: string;
  seed: number;
  /** `script`, or the context that the agent was given. */
  player: 'script' | ContextMode;
  run_id: string;
  folder: string;
}

/** A row for each episode, then a total for each player that had several. */
export function miniwobLines(rows: readonly EpisodeRow[]): string[] {
  if (rows.length === 0) return [];
  const heading = ['run', 'player', 'solved', 'reward', 'actions', ...ContextMode.options];
  const teams = [...groupBy(rows, ({ player }) => player).values()].filter((team) => team.length > 1);
  return aligned([
    heading,
    ...rows.map((row) => [printable(row.run_id), ...cells([row])]),
    ...teams.map((team) => ['total', ...cells(team)]),
  ]);
}

function cells(rows: readonly EpisodeRow[]): string[] {
  const sum = (read: (row: EpisodeRow) => number): number => rows.reduce((total, row) => total + read(row), 0);
  return [
    rows[0]?.player ?? '',
    `${sum(({ success }) => Number(success))}/${rows.length}`,
    (sum(({ reward }) => reward) / rows.length).toFixed(2),
    String(sum(({ actions }) => actions)),
    ...ContextMode.options.map((mode) => String(sum(({ tokens }) => tokens[mode]))),
  ];
}
