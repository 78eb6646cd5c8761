// How an observation reads once what it pointed at is gone.
import type { Observation } from '../../model/observation.js';
import { clipped } from '../../model/text.js';

/** `route` refers to the images of no more than this many earlier steps. */
export const IMAGE_MEMORY = 8;
const MAX_LINE_CHARS = 120;
/** Page text, which is passed over, or the words with which a delta points back at text or at an image. */
const POINTERS = /"(?:[^"\\]|\\.)*"?| as before, same refs|, now as in the image of step (\d+)/g;

/** The whole text, for a reader who has no earlier text. It may still point at an image. */
export function textAlone({ llm_observation, standalone_observation }: Observation): string {
  return (
    standalone_observation ?? llm_observation.replace(POINTERS, (it, image) => (it.startsWith('"') || image ? it : ''))
  );
}

/** The steps whose images the text points at. */
export function imagesPointedAt({ llm_observation }: Observation): number[] {
  return [...llm_observation.matchAll(POINTERS)].flatMap(([, step]) => (step ? Number(step) : []));
}

/** A folded line outlives what its step pointed at, so it must not point. */
export function summaryOf({ summary, standalone_observation }: Observation): string {
  if (standalone_observation === undefined) return summary.replace(POINTERS, (it) => (it.startsWith('"') ? it : ''));
  const lines = standalone_observation.split('\n');
  return clipped(lines.slice(0, lines.findIndex((line) => line.startsWith('page ')) + 1).join('; '), MAX_LINE_CHARS);
}
