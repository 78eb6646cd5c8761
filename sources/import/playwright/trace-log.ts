import type { z } from 'zod';
import { InputError } from '../../../model/errors.js';
import type { Box, Size } from '../../../model/geometry.js';
import { type JsonDocument, jsonLinesOf } from '../../../model/input/json.js';
import { isRecord } from '../../../model/input/misspelt-key.js';
import { checked } from '../checked.js';
import type { Archive } from './archive.js';
import { type DomFacts, FrameHistory } from './dom-facts.js';
import { EVENTS, TRACE_VERSIONS } from './format.js';
import { happeningIn, type TimedEvent } from './happenings.js';

export const HOW_TO_TRACE = 'record it with tracing.start({ snapshots: { dom: true, aria: true, screen: true } })';

export interface TraceCall extends z.infer<typeof EVENTS.before> {
  /** Of the target, in the `action` phase. */
  box?: Box;
  error?: string;
}

/** All that was recorded of a page in one phase of a call. */
export interface Shot {
  pageId: string;
  time: number;
  aria?: string;
  screenshot?: string;
  main?: DomFacts & { url: string; viewport: Size };
  frames: DomFacts[];
}

/** The events of a trace, joined by call. Snapshots stay in the archive. */
export class TraceLog {
  title: string | undefined;
  viewport: Size | undefined;
  readonly calls = new Map<string, TraceCall>();
  readonly events: TimedEvent[] = [];
  readonly #shots = new Map<string, Shot>();
  readonly #frames = new Map<string, FrameHistory>();

  static async read(archive: Archive, warn: (message: string) => void): Promise<TraceLog> {
    const names = archive.namesEnding('.trace');
    if (names.length === 0) throw new InputError(`${archive.file}: not a Playwright trace: it has no .trace entry`);
    const log = new TraceLog();
    // Playwright Test lists its own steps there, under the ids of the browser's calls.
    const ofBrowser = names.filter((name) => name !== 'test.trace');
    for (const name of [...ofBrowser, ...archive.namesEnding('.network')]) {
      for await (const line of jsonLinesOf(archive.chunksOf(name), archive.placeOf(name), warn)) log.#add(line);
    }
    return log;
  }

  /** Those with an aria snapshot, oldest first. */
  get shots(): Shot[] {
    return [...this.#shots.values()].filter(({ aria }) => aria).sort((a, b) => a.time - b.time);
  }

  shotOf({ callId }: TraceCall, phase: 'before' | 'action'): Shot | undefined {
    const shot = this.#shots.get(`${callId} ${phase}`);
    return shot?.aria ? shot : undefined;
  }

  #add(line: JsonDocument): void {
    const type = isRecord(line.value) ? line.value.type : undefined;
    if (type === 'context-options') this.#addContext(line);
    else if (type === 'frame-snapshot') this.#addFrame(line);
    else if (type === 'aria-snapshot' || type === 'screenshot') {
      const { file, timestamp, ...place } = checked(EVENTS.file, line);
      Object.assign(this.#shot(place), { [type === 'screenshot' ? type : 'aria']: file, time: timestamp });
    } else if (type === 'before') {
      const call = checked(EVENTS.before, line);
      this.calls.set(call.callId, call);
    } else if (type === 'input') {
      const { callId, box } = checked(EVENTS.input, line);
      const call = this.calls.get(callId);
      // A drag reports where it starts and then where it ends.
      if (call) call.box ??= box;
    } else if (type === 'after') {
      const { callId, error } = checked(EVENTS.after, line);
      const call = this.calls.get(callId);
      if (call) call.error = error?.message;
    } else {
      const happening = happeningIn(type, line);
      if (happening) this.events.push(happening);
    }
  }

  #addContext(line: JsonDocument): void {
    const { version, title, options } = checked(EVENTS['context-options'], line);
    const { oldest, newest } = TRACE_VERSIONS;
    const refuse = (problem: string): never => {
      throw new InputError(`${line.placeOf([])}: trace format ${version} ${problem}`);
    };
    if (version > newest) refuse(`is newer than ${newest}, the last that this release reads: update browserdelta`);
    if (version < oldest) refuse(`has no aria snapshots: update Playwright, and ${HOW_TO_TRACE}`);
    // Playwright Test puts the test's file and line first.
    this.title ??= title?.replace(/^.+?:\d+ › /, '');
    this.viewport ??= options?.viewport ?? undefined;
  }

  #addFrame(line: JsonDocument): void {
    const {
      frameId,
      frameUrl: url,
      isMainFrame,
      viewport,
      html,
      ...place
    } = checked(EVENTS['frame-snapshot'], line).snapshot;
    const history = this.#frames.get(frameId) ?? new FrameHistory();
    this.#frames.set(frameId, history);
    const facts = history.add(html, () => line.placeOf([]));
    const shot = this.#shot(place);
    shot.frames.push(facts);
    if (isMainFrame) shot.main = { ...facts, url, viewport };
  }

  #shot({ callId, phase, pageId }: Record<'callId' | 'phase' | 'pageId', string>): Shot {
    const key = `${callId} ${phase}`;
    const shot = this.#shots.get(key) ?? { pageId, time: 0, frames: [] };
    this.#shots.set(key, shot);
    return shot;
  }
}
