import type { Command } from 'commander';

interface CommandModule {
  /** Gives the command its arguments, options and action. */
  define(command: Command): void;
}

/** Only the command that is called is loaded, which keeps start-up short. */
export const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  demo: ['record the bundled checkout task and print its observations', () => import('./demo.js')],
  record: ['run a task in a browser and save it as a run', () => import('./record.js')],
  compact: ['work out the observations of saved runs again', () => import('./compact.js')],
  pipe: ['send a run, or JSONL on stdin, through operators to JSONL on stdout', () => import('./pipe.js')],
  eval: ["score how well saved runs' observations predict each next action", () => import('./eval.js')],
  agent: ['let a model work a page towards a goal, and save it as a run', () => import('./agent.js')],
};
