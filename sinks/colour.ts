import type { Writable } from 'node:stream';
import { WriteStream } from 'node:tty';
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

const STYLE_OF_MARK: Record<string, Style> = { '+ ': 'green', '- ': 'red', '~ ': 'yellow', '! ': 'magenta' };

/** The text in a style, if the stream is a terminal that has colour. */
export function styled(style: Style | undefined, text: string, stream: Writable): string {
  const coloured = stream instanceof WriteStream && stream.hasColors();
  return coloured && style ? styleText(style, text, { validateStream: false }) : text;
}

/** A line in the colour of the mark that it begins with. */
export function styledByMark(line: string, stream: Writable): string {
  return styled(STYLE_OF_MARK[line.slice(0, 2)], line, stream);
}
