import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { listen } from '../../src/server/listen.js';
import { ROOT } from './bd-flow.js';
import { readLines, scratch, writeFile } from './scratch.js';

/** A server on a free loopback port, over a new folder with copies of the named fixture runs. */
export async function servedRuns(fixtures: string[] = [], options = {}) {
  const runsDir = path.join(scratch(), 'runs');
  const add = (id: string, source = path.join(ROOT, 'fixtures/runs', id)) => {
    fs.cpSync(source, path.join(runsDir, id), { recursive: true });
    return path.join(runsDir, id);
  };
  for (const id of fixtures) add(id);
  const server = await listen({ runsDir, host: '127.0.0.1', port: 0, onWarning: () => {}, ...options });
  onTestFinished(() => server.close());
  const { origin } = new URL(server.url);
  const call = async (route: string, init = {}) => {
    const response = await fetch(origin + route, init);
    return { status: response.status, body: (await response.json()) as any };
  };
  return { runsDir, url: server.url, origin, add, call, post: (route: string) => call(route, { method: 'POST' }) };
}

export const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Makes a one-step run longer by repeating its step. */
export function lengthen(folder: string, steps: number) {
  for (const name of ['steps.jsonl', 'compact_observations.jsonl']) {
    const [row] = readLines(folder, name);
    writeFile(folder, name, jsonLines(Array.from({ length: steps }, (_, at) => ({ ...row, step: at + 1 }))));
  }
}
