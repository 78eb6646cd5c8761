import { z } from 'zod';
import type { CaptureEvent } from '../../model/capture.js';
import { InputError, messageOf } from '../../model/errors.js';
import type { SourceEvent } from '../../model/event.js';
import { type JsonDocument, jsonLinesOf } from '../../model/input/json.js';
import { validated } from '../../model/input/validate.js';
import { PageTracker } from '../../operators/track-page/index.js';
import { chunksOf, type ReadOptions } from '../../sources/files.js';
import { StepSource } from '../../sources/pacing/step-source.js';
import { CAPTURE_HEADER } from './capture-log.js';

const Header = z.object({ browserdelta_capture: z.number() });
/** Capture events are internal, and have no schema. Other damage shows when the tracker takes them. */
const Timed = z.looseObject({ type: z.string(), time: z.number() });

/** The events that today's code makes of a file that `BD_CAPTURE` wrote, with no browser. */
export function replayCapture(
  file: string,
  { onWarning = process.emitWarning }: ReadOptions = {},
): StepSource<SourceEvent> {
  return new StepSource(async function* () {
    const format = await captureFormatOf(file);
    if (format === undefined) throw new InputError(`${file}: not a file that BD_CAPTURE wrote`);
    if (format !== CAPTURE_HEADER.browserdelta_capture)
      throw new InputError(`${file}: captured in format ${format}, which this release cannot replay`);
    const lines = jsonLinesOf(chunksOf(file), file, onWarning);
    await lines.next();
    const tracker = new PageTracker();
    for await (const line of lines) {
      const event = take(tracker, line);
      if (event) yield event;
    }
  });
}

/** @internal Nothing, for another kind of file. */
export async function captureFormatOf(file: string): Promise<number | undefined> {
  for await (const { value } of jsonLinesOf(chunksOf(file), file, () => {}))
    return Header.safeParse(value).data?.browserdelta_capture;
  return undefined;
}

function take(tracker: PageTracker, line: JsonDocument): SourceEvent | undefined {
  const event = validated(Timed, line) as CaptureEvent;
  try {
    return tracker.take(event);
  } catch (cause) {
    throw new InputError(`${line.placeOf([])}: this event cannot be replayed: ${messageOf(cause)}`, { cause });
  }
}
