import type { Command } from 'commander';
import { ACTION_COMMANDS } from './action-list.js';

interface CommandModule {
  /** Gives the command its arguments, options and action. */
  define(command: Command): void;
}

/** Only the command that is called is loaded, which keeps start-up short. */
export const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  open: ['open a page in a browser that stays open for the commands below', () => import('./open.js')],
  ...Object.fromEntries(
    Object.entries(ACTION_COMMANDS).map(([name, [, summary]]) => [name, [summary, () => import('./actions.js')]]),
  ),
  observe: ['print what has changed, or a part of the page', () => import('./observe.js')],
  snapshot: ['print the whole page as text', () => import('./snapshot.js')],
  screenshot: ['save a picture of the page', () => import('./screenshot.js')],
  diff: ['compare snapshots, screenshots or two URLs', () => import('./diff.js')],
  close: ['close the browser', () => import('./close.js')],
  mcp: ['serve the browser to an MCP client, on stdin and stdout', () => import('./mcp.js')],
  demo: ['record the bundled checkout task and print its observations', () => import('./demo.js')],
  record: ['run a task in a browser and save it as a run', () => import('./record.js')],
  compact: ['work out the observations of saved runs again', () => import('./compact.js')],
  pipe: ['send a run, or JSONL on stdin, through operators to JSONL on stdout', () => import('./pipe.js')],
  tail: ['watch a browser that someone else drives, or a run as it is written', () => import('./tail.js')],
  eval: ["score how well saved runs' observations predict each next action", () => import('./eval.js')],
  serve: ['show saved runs in the viewer, and serve the HTTP API', () => import('./serve.js')],
  agent: ['let a model work a page towards a goal, and save it as a run', () => import('./agent.js')],
  import: [
    'make runs from Playwright traces and BrowserGym episodes, or a task from a Chrome recording',
    () => import('./import.js'),
  ],
  miniwob: [
    'play seeded MiniWoB++ episodes, scripted or by a model, and report reward and tokens',
    () => import('./miniwob.js'),
  ],
};
