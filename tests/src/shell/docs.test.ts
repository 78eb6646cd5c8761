import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../../support/bd-flow.js';
import { shell } from '../../support/shell.js';

vi.setConfig({ testTimeout: 180_000 });

/** Folders, refs and counts of pixels differ from one machine to the next. */
const general = (text: string) => text.replace(/(^| )\/.*\/(?=[\w-]+\.png$)/gm, '$1').replace(/\d+/g, '0');

function patternOf(lines: string[]) {
  const parts = lines.map((line) =>
    line === '…' ? '(.*\\n)*' : `${general(line).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}\\n`,
  );
  return new RegExp(`^${parts.join('')}$`);
}

test.each(['shell.md', 'diff.md'])('the commands in docs/%s print what it shows', async (page) => {
  const { sh } = shell();
  const blocks = fs.readFileSync(path.join(ROOT, 'docs', page), 'utf8').match(/(?<=```console\n).*?(?=```)/gs) ?? [];
  const recipes = blocks.join('').split(/^\$ /m).slice(1);
  expect(recipes.length).toBeGreaterThan(5);
  for (const recipe of recipes) {
    const [command, ...output] = recipe.trimEnd().split('\n');
    expect(general((await sh(command)).stdout), command).toMatch(patternOf(output));
  }
});
