import { expect, test } from 'vitest';
import { bdFlow } from '../../support/bd-flow.js';
import { project } from '../../support/manual.js';
import { countingSteps, savedRun } from '../../support/saved-steps.js';
import { parseLines, writeFile } from '../../support/scratch.js';

// These go through the command, since vitest would compile TypeScript itself.
async function pipeThrough(files: Record<string, string>) {
  const cwd = project('rxjs');
  for (const [name, text] of Object.entries(files)) writeFile(cwd, name, text);
  const run = await savedRun(countingSteps(1, { images: false }));
  return bdFlow(['pipe', run, '--through', `./${Object.keys(files)[0]}`], { cwd });
}

test('--through loads TypeScript, with what it imports', async () => {
  const { stdout, stderr } = await pipeThrough({
    'count.ts': `
      import { type Transition } from 'browserdelta';
      import { descendants } from 'browserdelta/operators';
      import { map } from 'rxjs';
      import { Unit } from './unit.js';
      const unit: Unit = await Promise.resolve(Unit.Nodes);
      export default () => map((step: Transition) => ({ [unit]: [...descendants(step.after.state.tree)].length }));`,
    'unit.ts': `export enum Unit { Nodes = 'nodes' }`,
  });
  expect([stderr, parseLines(stdout)]).toEqual(['', [{ nodes: 4 }]]);
});

test('--through loads CommonJS', async () => {
  const { stdout } = await pipeThrough({
    'one.cjs': `module.exports = () => require('rxjs').map(() => ({ one: 1 }));`,
  });
  expect(parseLines(stdout)).toEqual([{ one: 1 }]);
});

test.each([
  ['export default (: number', /--through: \.\/bad\.ts cannot be loaded: .*Unexpected token/],
  ['export const mine = (): number => 1;', /the default export of \.\/bad\.ts must be a function/],
])('--through names the fault in %s', async (code, message) => {
  const { stderr } = await pipeThrough({ 'bad.ts': code });
  expect(stderr).toMatch(message);
  expect(stderr.trim().split('\n')).toHaveLength(1);
});
