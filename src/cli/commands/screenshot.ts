import { type Command, Option } from 'commander';
import { InputError } from '../../../model/errors.js';
import { type CallFlags, callSession, withCallFlags } from '../session-call.js';
import { withSelectorFlag } from '../snapshot-flags.js';

export interface PictureFlags {
  selector?: string;
  full?: boolean;
}

export function fullOption(): Option {
  return new Option('-f, --full', 'the whole page, and not only the viewport').conflicts('selector');
}

export function pngFile(file: string): string {
  if (/\.png$/i.test(file)) return file;
  throw new InputError(`${file}: the picture is a PNG, so the file's name must end in .png`);
}

export function define(command: Command): void {
  command
    .argument('[file]', 'where the PNG goes (default: a temporary file)', pngFile)
    .addOption(fullOption())
    .option('--annotate', 'draw the refs on it, and print the point of each');
  withCallFlags(withSelectorFlag(command)).action(
    (file: string | undefined, flags: CallFlags & PictureFlags & { annotate?: boolean }) =>
      callSession(
        {
          command: 'screenshot',
          file,
          options: { selector: flags.selector, fullPage: flags.full, annotate: flags.annotate },
        },
        flags,
      ),
  );
}
