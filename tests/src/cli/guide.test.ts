import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { countTokens } from '../../../model/tokens.js';
import { callIn } from '../../../src/cli/commands/batch.js';
import { COMMANDS } from '../../../src/cli/commands/index.js';
import { bdFlow, ROOT } from '../../support/bd-flow.js';

const SKILL = fs.readFileSync(path.join(ROOT, 'skills/browserdelta/SKILL.md'), 'utf8');

test('guide prints the skill file, in about 600 tokens', async () => {
  const [guide, skill] = await Promise.all([bdFlow(['guide']), bdFlow(['guide', '--skill'])]);
  expect(skill.stdout).toBe(SKILL);
  expect(SKILL.replace(guide.stdout, '')).toMatch(/^---\nname: browserdelta\ndescription: .+\n---\n\n$/);
  expect(countTokens(guide.stdout)).toBeLessThanOrEqual(620);
});

test('the commands and flags that the guide teaches exist', async () => {
  const [, batch] = /bd-flow batch '(.*)'/.exec(SKILL)!;
  const next = 'type type click click select click click dialog'.split(' ').map((type) => ({ type }));
  expect(callIn(batch!.split("' '"))).toMatchObject({ command: 'open', next });
  const lines = SKILL.slice(SKILL.indexOf('- `type'), SKILL.indexOf('## Reading')).split('\n');
  let command = new Command();
  for (const [, code] of lines.join(' ').matchAll(/`([^`]+)`/g)) {
    const [name] = /^[a-z][a-z-]+/.exec(code!) ?? [];
    if (name) {
      command = new Command(name);
      (await COMMANDS[name]![1]()).define(command, { chooseBrowser() {} });
    }
    for (const flag of code!.match(/(?<=^| )--?[a-z-]+/g) ?? [])
      expect(command.helpInformation()).toContain(` ${flag}`);
  }
});

test('--help puts every command under a heading that says what it is for', async () => {
  const { stdout } = await bdFlow(['--help']);
  const headingOf = (name: string) =>
    stdout
      .split('\n\n')
      .find((part) => part.includes(`\n  ${name} `))
      ?.split('\n')[0];
  for (const [name, [, , heading]] of Object.entries(COMMANDS))
    expect([name, headingOf(name)]).toEqual([name, heading]);
  expect(['help', 'click', 'record'].map(headingOf)).toEqual([
    'Learn:',
    'Act on the page, and print what changed:',
    'Record and inspect runs:',
  ]);
});
