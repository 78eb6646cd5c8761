import type { Writable } from 'node:stream';
import { WriteStream } from 'node:tty';
import { styleText } from 'node:util';
import type { Observation } from '../model/observation.js';
import { printable } from '../model/text.js';
import { type SinkInput, writeLines } from './write-lines.js';

type Style = Parameters<typeof styleText>[0];

const STYLE_OF_MARK: Record<string, Style> = { '+ ': 'green', '- ': 'red', '~ ': 'yellow', '! ': 'magenta' };

/** `step 1: text_only, 91.34% saved, confidence 0.95` */
export function stepHeading({ step, route, reduction_pct, confidence }: Observation): string {
  return `step ${step}: ${route}, ${reduction_pct.toFixed(2)}% saved, confidence ${confidence.toFixed(2)}`;
}

/** An observation for a person: a heading, the model's text, and where its images are. */
export function formatObservation(observation: Observation, stream: Writable): string {
  const coloured = stream instanceof WriteStream && stream.hasColors();
  const paint = (style: Style | undefined, text: string): string =>
    coloured && style ? styleText(style, text, { validateStream: false }) : text;
  // A user's operator may have put anything in the text, so it is made printable here too.
  const lines = observation.llm_observation.split('\n').map(printable);
  return [
    paint('bold', stepHeading(observation)),
    ...lines.map((line) => `  ${paint(STYLE_OF_MARK[line.slice(0, 2)], line)}`),
    ...observation.images.map(({ path }) => `  ${paint('dim', `[${printable(path)}]`)}`),
  ].join('\n');
}

/** Prints observations, in colour if the stream is a terminal that has it. */
export function toTerminal(observations: SinkInput<Observation>, stream: Writable = process.stdout): Promise<void> {
  return writeLines(observations, stream, (observation) => formatObservation(observation, stream));
}
