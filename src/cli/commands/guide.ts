import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { bundledFile } from '../package-files.js';

const FRONT_MATTER = /^---\r?\n.*?\n---\s+/s;

export function define(command: Command): void {
  command.option('--skill', 'as a skill file, to save as SKILL.md').action(({ skill }: { skill?: boolean }) => {
    const text = readFileSync(bundledFile('skills/browserdelta/SKILL.md'), 'utf8');
    process.stdout.write(skill ? text : text.replace(FRONT_MATTER, ''));
  });
}
