import type { ActionType } from '../../../model/action.js';
import type { Transient } from '../../../model/happening.js';
import { maskDigits } from '../../../model/text.js';
import type { NodeFields } from '../../../model/tree.js';
import { isSameButForAge } from '../../wording/ages.js';
import { type RawChange, type RawNode, type RawTree, wordedNodes } from '../raw-tree.js';
import { FIELD_ROLES } from '../refs/records.js';
import { isPassing, type Setting, settingReader } from './passing.js';

const MAX_SIGHTINGS = 2000;
const MAX_TEXTS_IN_MESSAGE = 20;
/** A title, a text and a button. */
const MAX_TOAST_TEXTS = 3;
const MAX_DEPARTURES = 200;
const MAX_TYPED_VALUES = 200;
const MAX_TOGGLES = 20;

interface Sighting extends Setting {
  node: RawNode;
  text: string;
  since: number;
  stoodInBatch?: boolean;
}

/** What went in one patch. */
interface Departure {
  sightings: Sighting[];
  until: number;
  /** The nodes that were renamed or given new children in the same patch. */
  refilled: Set<RawNode | undefined>;
  typed: string[] | undefined;
  whileChoosing: boolean;
  wentWithView: boolean;
}

/** A switch that was thrown after the last look. It has an `until` if it went back, as when a save is refused. */
interface Toggle {
  was: Transient['state'];
  became: Transient['state'];
  since: number;
  until?: number;
}

/** Remembers the words and states that appeared after the last look and went again. */
export class TransientLog {
  /** When more texts last came together than a message has. Some of them may not be watched. */
  #floodAt = 0;
  #showing = new Map<RawNode, Sighting>();
  #departures: Departure[] = [];
  /** Words that the last look already had. */
  #known = new Set<string>();
  #toggles = new Map<RawNode, Toggle>();
  #newDocuments = new WeakSet<RawTree>();
  /** During a `type` action, the values that its field has had. */
  #typed: string[] | undefined;
  #choosing = false;

  noteAction(type: ActionType): void {
    this.#typed = type === 'type' ? [] : undefined;
    this.#choosing = type === 'select';
  }

  note(changes: readonly RawChange[], time: number, loaded?: RawTree): void {
    if (loaded) this.#newDocuments.add(loaded);
    const settingOf = settingReader(changes);
    const refilled = new Set<RawNode | undefined>();
    const departed: Sighting[] = [];
    let [gone, came] = [0, 0];
    const depart = (node: RawNode, text: string | undefined): void => {
      gone++;
      const sighting = this.#showing.get(node);
      this.#showing.delete(node);
      if (sighting) departed.push(sighting);
      else if (text && this.#known.size < MAX_SIGHTINGS) this.#known.add(text);
    };
    const arrive = (node: RawNode): void => {
      const text = node.fields.name;
      came++;
      if (text && this.#showing.size < MAX_SIGHTINGS)
        this.#showing.set(node, { node, text, since: time, ...settingOf(node) });
    };
    for (const change of changes) {
      if (change.kind === 'fields') this.#noteValue(change.node, change.old.value);
      if (change.kind === 'fields' && change.cause !== 'self') this.#noteToggle(change.node, change.old, time);
      if (change.kind === 'children') {
        if (change.added.length > 0) refilled.add(change.node);
        const removed = change.removed.slice(0, MAX_SIGHTINGS).flatMap(wordedNodes);
        // A message that came after a flood of texts is noted as it goes.
        const isLate = this.#floodAt > 0 && removed.length <= MAX_TEXTS_IN_MESSAGE && change.added.length === 0;
        for (const node of removed.filter((it) => it.removed)) {
          const text = node.fields.name;
          if (isLate && text && !node.published && !this.#showing.has(node))
            departed.push({ node, text, since: this.#floodAt, ...settingOf(node) });
          else depart(node, text);
        }
        const added = change.added.slice(0, MAX_SIGHTINGS).flatMap(wordedNodes);
        if (added.length > MAX_TEXTS_IN_MESSAGE) this.#floodAt = time;
        for (const node of added) if (node.dirty && !this.#showing.has(node)) arrive(node);
      } else if (change.old.name !== change.node.fields.name) {
        refilled.add(change.node);
        depart(change.node, change.old.name);
        if (!isSameButForAge(change.old, change.node.fields)) arrive(change.node);
      }
    }
    for (const node of this.#showing.keys()) if (node.removed) depart(node, undefined);
    if (departed.length === 0) return;
    const during = { typed: this.#typed, whileChoosing: this.#choosing };
    const departure = {
      sightings: departed,
      until: time,
      refilled,
      wentWithView: Math.min(gone, came) > MAX_TOAST_TEXTS,
      ...during,
    };
    this.#departures = [...this.#departures.slice(1 - MAX_DEPARTURES), departure];
  }

  #noteValue({ fields: { role, value } }: RawNode, old: string | undefined): void {
    if (!this.#typed || !value || value === old || !FIELD_ROLES.has(role)) return;
    if (this.#typed.push(value) > MAX_TYPED_VALUES) this.#typed.shift();
  }

  #noteToggle(node: RawNode, old: NodeFields, time: number): void {
    const [was, became] = [stateOf(old), stateOf(node.fields)];
    if (!was || !became || was === became) return;
    const toggle = this.#toggles.get(node);
    if (toggle) toggle.until = became === toggle.was ? time : undefined;
    else if (this.#toggles.size < MAX_TOGGLES) this.#toggles.set(node, { was, became, since: time });
  }

  /** `commit` says that the agent will be told, and `isMidBatch` that the next action follows unseen. */
  gone(isNoise: (node: RawNode) => boolean, commit: boolean, isMidBatch: boolean): Transient[] {
    if (isMidBatch) for (const sighting of this.#showing.values()) sighting.stoodInBatch = true;
    // Words may have been split or joined since, and numbers may have moved on.
    const staying = Array.from(this.#showing.values(), ({ text }) => text).join(' ');
    const present = maskDigits(staying);
    const isNews = ({ node, text }: Sighting): boolean =>
      !this.#known.has(text) &&
      !present.includes(maskDigits(text)) &&
      !isNoise(node) &&
      !isEarlierForm(text, node.removed ? undefined : node.fields.name);
    const gone: Transient[] = [];
    if (commit) this.#floodAt = 0;
    for (const { sightings, until, refilled, typed, whileChoosing, wentWithView } of this.#departures) {
      const isAmongButtons = sightings.every(({ node }) => node.removed && node.fields.role === 'button');
      const isChurn = ({ node, since, ...sighting }: Sighting): boolean =>
        isPassing({
          ...sighting,
          role: node.fields.role,
          shownMs: until - since,
          wasReplaced: refilled.has(node.path.find(({ removed }) => !removed)),
          isAlone: sightings.length === 1,
          inNewDocument: this.#newDocuments.has(node.tree),
          typed,
          whileChoosing,
          wentWithView,
          isAmongButtons,
          staying,
        });
      const news = sightings.filter((sighting) => isNews(sighting) && !isChurn(sighting));
      const [first, last] = [news[0], news.at(-1)];
      if (!first || !last) continue;
      // A link in the middle of a sentence belongs to it, though its words may also stand elsewhere.
      const sentence = sightings.slice(sightings.indexOf(first), sightings.indexOf(last) + 1);
      // A dialog's label, and what is read out to a screen reader, repeat its text.
      const text = [...new Set(sentence.flatMap((it) => (isChurn(it) || isNoise(it.node) ? [] : it.text)))].join(' ');
      if (isEarlierForm(gone.at(-1)?.text, text)) gone.pop();
      if (typed && gone.some((it) => it.text === text)) continue;
      gone.push({ text, shown_ms: Math.round(until - Math.min(...news.map(({ since }) => since))) });
    }
    for (const [{ fields, removed }, { became, since, until }] of this.#toggles)
      if (until !== undefined && !removed)
        gone.push({ text: fields.name ?? fields.role, state: became, shown_ms: until - since });
    if (commit) [this.#showing, this.#departures, this.#known] = [new Map(), [], new Set()];
    if (commit) [this.#newDocuments, this.#toggles] = [new WeakSet(), new Map()];
    this.#typed = undefined;
    this.#choosing = false;
    return gone;
  }
}

/** A count on its way up, or words that are being typed, perhaps with a drawn caret after them. */
function isEarlierForm(text: string | undefined, later: string | undefined): boolean {
  if (text === undefined || later === undefined) return false;
  return later.startsWith(text.replace(/(?<=.) ?[|_▁-▏]$/u, '')) || maskDigits(later) === maskDigits(text);
}

function stateOf({ checked, pressed }: NodeFields): Transient['state'] {
  if (checked !== undefined) return checked ? 'checked' : 'unchecked';
  return pressed === undefined ? undefined : pressed ? 'pressed' : 'not pressed';
}
