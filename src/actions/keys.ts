import { described } from '../../operators/wording/node.js';
import { ignoreFailure, within } from '../../sources/browser/deadline.js';
import { ProbeError } from '../../sources/browser/frame-probe.js';
import { eachProbe } from '../../sources/browser/tab-reading.js';
import type { Kept, KeyOutcome } from '../../sources/probe/protocol.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { pressKey, typeCharacter } from './keyboard.js';

const MAX_TRIES = 3;
/** The last key may start a navigation, which holds back the answer until the server has given its own. */
const LAST_KEY_MS = 2000;

/** Sends a key or some text. `tries` says how often the page has drawn it away already. */
export type Stroke = (tries: number) => Promise<void>;

/** Until the page is next read, keys go to the field that has just been focused, or nowhere. */
export async function guardKeys(context: ActionContext, found: Found): Promise<void> {
  await eachProbe(context.tab, (probe) => probe.call('guardKeys', probe === found.probe));
}

/** Frees the keyboard when the task is over. */
export async function whileGuarded<T>(context: ActionContext, task: () => Promise<T>): Promise<T> {
  const { probes } = context.tab;
  try {
    return await task();
  } finally {
    for (const probe of probes.values()) probe.call('releaseKeys').catch(ignoreFailure);
  }
}

export function strokeOf(context: ActionContext, character: string): Stroke {
  // It may be the key itself that makes the page move the focus, as "/" often does.
  return (tries) => (tries < 2 ? typeCharacter(context, character) : context.page.keyboard.insertText(character));
}

export function commandOf(context: ActionContext, chord: string): Stroke {
  return () => pressKey(context, chord);
}

/** Sends each stroke to the guarded field, taking the focus back whenever the page has moved it. */
export async function sendKeys(found: Found, strokes: readonly Stroke[]): Promise<Kept> {
  let kept: Kept = 'text';
  for (const [index, stroke] of strokes.entries()) {
    const more = index < strokes.length - 1;
    for (let tries = 0, missed = true; missed; tries++) {
      await stroke(tries);
      const outcome = await outcomeOf(found, more);
      ({ missed, kept } = outcome);
      if (((more || missed) && !outcome.ready) || (missed && tries === MAX_TRIES - 1))
        throw new ActionFailure(
          `${described(found.node)} lost the focus to the page, so ${index === 0 && missed ? 'nothing' : 'only part of the text'} was typed`,
        );
    }
  }
  return kept;
}

async function outcomeOf({ probe }: Found, more: boolean): Promise<KeyOutcome> {
  const documentGone: KeyOutcome = { missed: false, ready: false, kept: 'text' };
  const asked = probe.call('checkKey', more);
  if (!more) return (await within(LAST_KEY_MS, asked)) ?? documentGone;
  return asked.catch((error: unknown) => {
    if (error instanceof ProbeError) throw error;
    return documentGone;
  });
}
