import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type JsonDocument, jsonLinesOf } from '../model/input/json.js';
import { isRecord } from '../model/input/misspelt-key.js';
import { refuseNewerFormat, validated } from '../model/input/validate.js';
import { Observation } from '../model/observation.js';
import { Snapshot } from '../model/state.js';
import { Transition } from '../model/transition.js';
import type { ReadOptions } from './files.js';
import { StepSource } from './pacing/step-source.js';
import { partOf, readState } from './read-state.js';

const ShallowSnapshot = Snapshot.extend({ state: z.unknown() });
const ShallowTransition = Transition.extend({ before: ShallowSnapshot, after: ShallowSnapshot });

export interface JsonlOptions extends ReadOptions {
  /** What errors call the stream. Default `stdin`. */
  name?: string;
}

/** The transitions or observations that `toJsonl` wrote. A stream can be read only once. */
export function fromJsonl(
  stream: AsyncIterable<Uint8Array | string>,
  { name = 'stdin', onWarning = process.emitWarning }: JsonlOptions = {},
): StepSource<Transition | Observation> {
  return new StepSource(async function* () {
    let previous: Transition | undefined;
    for await (const line of jsonLinesOf(stream, name, onWarning)) {
      refuseNewerFormat(line);
      if (isRecord(line.value) && 'llm_observation' in line.value) {
        yield validated(Observation, line);
      } else {
        previous = readTransition(line, previous);
        yield previous;
      }
    }
  });
}

function readTransition(line: JsonDocument, previous: Transition | undefined): Transition {
  const shallow = validated(ShallowTransition, line);
  const read = (side: 'before' | 'after', recent: Snapshot[]): Snapshot =>
    reusing(recent, { ...shallow[side], state: readState(partOf(line, side, 'state'), recent[0]?.state) });
  const before = read('before', previous ? [previous.after, previous.before] : []);
  return { ...shallow, before, after: read('after', [before]) };
}

/** Operators skip what is identical, and cache by identity. */
function reusing(recent: readonly Snapshot[], snapshot: Snapshot): Snapshot {
  const twin = recent.find((old) => old.state.tree === snapshot.state.tree && isDeepStrictEqual(old, snapshot));
  return twin ?? snapshot;
}
