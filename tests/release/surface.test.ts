// The lists were taken from release 0.1.0. A line that goes missing breaks someone's program: mend the code, not the list.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/bd-flow.js';
import { scratch, writeFile } from '../support/scratch.js';
import { SURFACE } from './surface.mjs';

const released = (name: string) => fs.readFileSync(path.join(ROOT, 'fixtures/release-0.1.0', name), 'utf8');

test.each(Object.keys(SURFACE))('the %s of release 0.1.0 are all still there', async (part) => {
  const now = new Set(await SURFACE[part](ROOT));
  const lines = released(`${part}.txt`).trim().split('\n');
  expect(lines.filter((line) => !now.has(line))).toEqual([]);
});

test('so are its types with their fields, and so the options of a session', () => {
  const project = scratch();
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(project, 'node_modules/browserdelta'), 'junction');
  const entryPoints: Record<string, Record<string, string>> = JSON.parse(released('types.json'));
  const uses = Object.entries(entryPoints).flatMap(([module, types]) =>
    Object.entries(types).map(([type, fields]) => {
      const names = JSON.stringify(fields.split(' ').filter(Boolean));
      return `${names} satisfies (keyof Declared<import('${module}').${type}>)[];`;
    }),
  );
  // A type that allows unknown fields would otherwise seem to have them all.
  const declared = 'type Declared<T> = { [K in keyof T as string extends K ? never : K]: T[K] };';
  writeFile(project, 'uses.mts', [declared, ...uses].join('\n'));
  const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
  const args = [tsc, 'uses.mts', '--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  expect(spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' })).toMatchObject({
    stdout: '',
    status: 0,
  });
});
