import type { Transient } from '../../../model/happening.js';
import { maskDigits } from '../../../model/text.js';
import type { RawChange, RawNode } from '../raw-tree.js';
import { wordedNodes } from './words.js';

const MAX_SIGHTINGS = 2000;
const MAX_DEPARTURES = 200;

interface Sighting {
  node: RawNode;
  text: string;
  since: number;
}

/** Remembers the words that appeared after the last look and went again. */
export class TransientLog {
  #showing = new Map<RawNode, Sighting>();
  /** What went, grouped by the patch in which it did. */
  #departures: { sightings: Sighting[]; until: number }[] = [];
  /** Words that the last look already had. */
  #known = new Set<string>();

  note(changes: readonly RawChange[], time: number): void {
    const departed: Sighting[] = [];
    const depart = (node: RawNode, text: string | undefined): void => {
      const sighting = this.#showing.get(node);
      this.#showing.delete(node);
      if (sighting) departed.push(sighting);
      else if (text && this.#known.size < MAX_SIGHTINGS) this.#known.add(text);
    };
    const arrive = (node: RawNode): void => {
      const text = node.fields.name;
      if (text && this.#showing.size < MAX_SIGHTINGS) this.#showing.set(node, { node, text, since: time });
    };
    for (const change of changes) {
      if (change.kind === 'children') {
        for (const node of change.removed.slice(0, MAX_SIGHTINGS).flatMap(wordedNodes))
          if (node.removed) depart(node, node.fields.name);
        for (const node of change.added.slice(0, MAX_SIGHTINGS).flatMap(wordedNodes))
          if (node.dirty && !this.#showing.has(node)) arrive(node);
      } else if (change.old.name !== change.node.fields.name) {
        depart(change.node, change.old.name);
        arrive(change.node);
      }
    }
    for (const node of this.#showing.keys()) if (node.removed) depart(node, undefined);
    if (departed.length > 0)
      this.#departures = [...this.#departures.slice(1 - MAX_DEPARTURES), { sightings: departed, until: time }];
  }

  /** `commit` says that the agent will be told. */
  gone(isNoise: (node: RawNode) => boolean, commit: boolean): Transient[] {
    // Words may have been split or joined since, and numbers may have moved on.
    const present = maskDigits(Array.from(this.#showing.values(), ({ text }) => text).join(' '));
    const isNews = ({ node, text }: Sighting): boolean =>
      !this.#known.has(text) &&
      !present.includes(maskDigits(text)) &&
      !isNoise(node) &&
      !isEarlierForm(text, node.removed ? undefined : node.fields.name);
    const gone: Transient[] = [];
    for (const { sightings, until } of this.#departures) {
      const news = sightings.filter(isNews);
      const text = news.map((sighting) => sighting.text).join(' ');
      if (!text) continue;
      if (isEarlierForm(gone.at(-1)?.text, text)) gone.pop();
      gone.push({ text, shown_ms: Math.round(until - Math.min(...news.map(({ since }) => since))) });
    }
    if (commit) [this.#showing, this.#departures, this.#known] = [new Map(), [], new Set()];
    return gone;
  }
}

/** A count on its way up, or words that are being typed. */
function isEarlierForm(text: string | undefined, later: string | undefined): boolean {
  return (
    text !== undefined && later !== undefined && (later.startsWith(text) || maskDigits(later) === maskDigits(text))
  );
}
