// Changes of colour and of pictures that no screenshot shows, because they are off screen or covered.
import { changeInWords, looksDifferent, RESTYLED, type Sample, sampleOf } from '../appearance/sample.js';
import type { CanvasKind } from '../causes/channel.js';
import { idOf } from '../flat-tree.js';
import type { ElementRecord, SemanticNode } from '../mirror/element-record.js';
import type { Mirror } from '../mirror/mirror.js';
import type { Cause, Reading, WireLayoutEntry, WirePatch, WireUnseen } from '../protocol.js';
import { looksTheSame } from '../read/look.js';
import { boxOf } from '../read/reach.js';
import { Activity } from './activity.js';
import { groupsAlike, pairUp } from './counterparts.js';
import { Drawings } from './drawings.js';
import { View } from './sight.js';

/** How many new elements a reading samples. The rest of a large page is sampled while it is idle. */
const SAMPLES_PER_READING = 1500;
const SAMPLES_PER_IDLE_CALL = 300;
/** After a very large restyling, one element is read from each of this many groups of similar ones. */
const MAX_SPOT_CHECKS = 600;

/** Shades, rings and the blue of a selection. They are told only when the tree has no news. */
const MINOR = /^(restyled|no longer filled|(turned|filled|text turned|outlined in) [a-z ]*(grey|white|black|blue))$/;

/** How an element changed before the reading `serial`. */
interface Edit {
  serial: number;
  /** Absent if it had not been sampled yet. */
  was?: Sample;
  redrawn?: 'surely' | 'maybe';
  /** It is not the element's usual movement. */
  isNews: boolean;
}

/** Compares each element that the mirror reads again with how it looked, so its cost follows the change. */
export class UnseenChanges {
  readonly #samples = new WeakMap<ElementRecord, Sample>();
  readonly #unsampled = new Set<ElementRecord>();
  readonly #drawings = new Drawings();
  readonly #activity = new WeakMap<Element, Activity>();
  readonly #edits = new Map<ElementRecord, Edit[]>();
  /** What these elements held at the last reading. */
  #refilled = new Map<ElementRecord, ElementRecord['parts']>();
  /** New elements that stand for old ones. */
  readonly #successors = new WeakSet<ElementRecord>();
  #largeRestyles = new Map<ElementRecord, Cause>();
  /** By serial. */
  readonly #views = new Map<number, View>();
  /** What could not be checked, and the serial of the reading that followed. */
  readonly #unchecked = new Map<string, number>();
  /** The serials of the readings that followed the last change to the tree, and the last addition or removal. */
  #patchedAt = 0;
  #reshapedAt = 0;
  #stepBegan = 0;
  #idleCall: number | undefined;
  /** A first reading has nothing to compare with, so its samples are taken after it, by the next step at the latest. */
  #owedSamples = 0;

  constructor(
    private readonly mirror: Mirror,
    private readonly nodeOf: (element: Element) => SemanticNode | undefined,
  ) {}

  /** Whether a reading might find anything. */
  get hasWork(): boolean {
    const isUnread = (edits: Edit[]): boolean => edits.at(-1)?.serial === this.mirror.serial;
    return this.#drawings.hasWork || this.#largeRestyles.size > 0 || [...this.#edits.values()].some(isUnread);
  }

  beginStep(): void {
    this.#stepBegan = performance.now();
    this.#drawings.noteIdle();
    if (this.#owedSamples > 0) this.#sampleNew(this.#owedSamples);
  }

  /** The mirror has read the element, and is about to read its parts. */
  noteRead(record: ElementRecord, cause: Cause): void {
    const { element, restyledAt, parts } = record;
    const { serial } = this.mirror;
    if (!record.reading) return;
    if (parts.length > 0 && !this.#refilled.has(record)) this.#refilled.set(record, parts);
    const isMutated = restyledAt !== undefined && Object.values(restyledAt).includes(serial);
    const isNew = !this.#samples.has(record) && !this.#unsampled.has(record);
    const picture =
      element instanceof SVGElement ? outermost(element) : element instanceof HTMLCanvasElement && element;
    if (picture === element && isNew) this.#drawings.note(element, false);
    else if (picture && isMutated) this.noteDrawing(picture, cause);
    if (picture && picture !== element) return;
    if (isNew) this.#unsampled.add(record);
    else if (this.#samples.has(record)) this.#compare(record, cause);
    else if (isMutated && cause === 'action') this.#noteEdit(record, { isNews: true });
  }

  noteDrawing(picture: Element, cause: Cause, kind?: CanvasKind): void {
    this.#drawings.note(picture, cause === 'action', kind);
    if (cause !== 'action') this.#noteActivity(picture);
  }

  /** The element holds too much to be read again, and only the visibility of its parts has been checked. */
  noteLargeRestyle(record: ElementRecord, cause: Cause): void {
    if (cause !== 'self') this.#largeRestyles.set(record, cause);
  }

  noteUnchecked(what: string): void {
    this.#unchecked.set(what, this.mirror.serial);
  }

  notePatch({ nodes }: WirePatch): void {
    const causes = new Set(nodes.map(({ cause }) => cause));
    if (causes.has('self') && !causes.has('action')) return;
    this.#patchedAt = this.mirror.serial;
    if (nodes.some(({ children }) => children)) this.#reshapedAt = this.mirror.serial;
  }

  /** Reads one of each group of similar elements after a large restyling, and the whole group if that one has changed. */
  spotCheck(): void {
    const { mirror } = this;
    const restyles = this.#largeRestyles;
    this.#largeRestyles = new Map();
    for (const [root, cause] of restyles) {
      if ([...restyles.keys()].some((outer) => outer !== root && root.isWithin(outer))) continue;
      this.noteUnchecked('some styles off screen');
      const check = (record: ElementRecord): boolean => {
        const was = record.reading?.look;
        mirror.reread(record, 'own', cause);
        return !was || !record.reading || !looksTheSame(was, record.reading.look);
      };
      for (const members of groupsAlike(root).slice(0, MAX_SPOT_CHECKS)) {
        // The last is the likeliest to be off screen, where nothing else reads it.
        const last = members.pop() as ElementRecord;
        if (check(last)) members.forEach(check);
        if (this.#compare(last, cause)) for (const record of members) this.#compare(record, cause);
      }
    }
  }

  /** What differs from the reading `since`. Call for each reading, before the mirror's serial moves on. */
  read(
    since: number,
    layout: readonly WireLayoutEntry[],
    animated: ReadonlyMap<Element, unknown>,
  ): Pick<Reading, 'unseen' | 'unchecked'> {
    const { serial } = this.mirror;
    const [before, view] = [this.#views.get(since), new View(layout)];
    const isFirst = this.#views.size === 0;
    for (const key of this.#views.keys()) if (key !== since) this.#views.delete(key);
    this.#views.set(serial, view);
    this.#pairSuccessors();
    if (isFirst) this.#owedSamples = SAMPLES_PER_READING;
    this.#sampleNew(isFirst ? 0 : SAMPLES_PER_READING);
    this.#findRedrawn(view);

    const found = new Map<ElementRecord, WireUnseen>();
    for (const [record, all] of [...this.#edits]) {
      const edits = all.filter((edit) => edit.serial > since);
      const [first] = edits;
      const isNew = record.shownAt > since && !this.#successors.has(record);
      this.#edits.delete(record);
      if (!first || !before || isNew || !this.#isRendered(record)) continue;
      const isNews = edits.some((edit) => edit.isNews);
      const isMoving = this.#activity.get(record.element)?.isOngoing(performance.now(), this.#stepBegan);
      const change = this.#describe(record, edits, before, view);
      // What is moving is kept for a later reading, and told if it has stopped by then.
      this.#edits.set(record, change && isMoving && !isNews ? [{ ...first, serial: serial + 1 }] : edits);
      if (!change || (this.#patchedAt > since && MINOR.test(change.words))) continue;
      if (isNews || !(isMoving || animated.has(record.element))) found.set(record, change);
    }
    if (before?.position === view.position)
      for (const record of this.#pushedOff(before, view, since)) {
        const change = this.#change(record, 'pushed off the screen');
        if (!animated.has(record.element)) found.set(record, change);
      }
    const unseen = grouped(found);
    const isQuiet = before && unseen.length === 0 && this.#patchedAt <= since;
    const unchecked = [...this.#unchecked].flatMap(([what, at]) => (isQuiet && at > since ? what : []));
    return { ...(unseen.length > 0 && { unseen }), ...(unchecked.length > 0 && { unchecked }) };
  }

  #compare(record: ElementRecord, cause: Cause): boolean {
    const was = this.#samples.get(record);
    if (!was) return false;
    const now = sampleOf(record);
    this.#samples.set(record, now);
    if (!looksDifferent(record, was, now)) return false;
    const isLazyLoad = cause !== 'action' && was.source !== now.source && /^(data:|$)/.test(was.source);
    if (!isLazyLoad) this.#noteEdit(record, { was, isNews: cause === 'action' });
    if (cause !== 'action') this.#noteActivity(record.element);
    return true;
  }

  #noteEdit(record: ElementRecord, edit: Omit<Edit, 'serial'>): void {
    const { serial } = this.mirror;
    const edits = this.#edits.get(record) ?? [];
    const last = edits.at(-1)?.serial === serial ? edits.pop() : undefined;
    this.#edits.set(record, [...edits, { ...edit, ...last, serial, isNews: edit.isNews || last?.isNews === true }]);
  }

  #noteActivity(element: Element): void {
    const activity = this.#activity.get(element) ?? new Activity();
    this.#activity.set(element, activity);
    activity.note(performance.now());
  }

  /** A page that renders its view again makes new elements, which are compared with those that they replace. */
  #pairSuccessors(): void {
    for (const [parent, parts] of this.#refilled)
      pairUp(parts, parent.parts, (old, record) => {
        const [sample, activity] = [this.#samples.get(old), this.#activity.get(old.element)];
        if (!sample || !old.shown || !this.#unsampled.delete(record)) return;
        this.#successors.add(record);
        this.#samples.set(record, sample);
        this.#drawings.inherit(record.element, old.element);
        if (activity) this.#activity.set(record.element, activity);
        this.#compare(record, parent.cause);
      });
    this.#refilled = new Map();
  }

  #sampleNew(count: number): void {
    let left = count;
    this.#owedSamples = Math.max(0, this.#owedSamples - count);
    for (const record of this.#unsampled) {
      if (left-- === 0) break;
      this.#unsampled.delete(record);
      if (this.mirror.all.get(record.id) === record) this.#samples.set(record, sampleOf(record));
    }
    if (this.#unsampled.size === 0) return;
    this.#idleCall ??= requestIdleCallback(() => {
      this.#idleCall = undefined;
      this.#sampleNew(SAMPLES_PER_IDLE_CALL);
    });
  }

  #findRedrawn(view: View): void {
    const isSeen = (picture: Element): boolean =>
      !this.mirror.recordOf(picture)?.shown || view.sightOf(idOf(picture)) === 'seen';
    for (const { picture, isSure, isNews } of this.#drawings.take(isSeen)) {
      const record = this.mirror.recordOf(picture);
      if (record) this.#noteEdit(record, { redrawn: isSure ? 'surely' : 'maybe', isNews });
    }
  }

  #isRendered(record: ElementRecord): boolean {
    if (this.mirror.all.get(record.id) !== record || !record.shown) return false;
    const { width, height } = boxOf(record.element);
    return width > 1 && height > 1;
  }

  #describe(record: ElementRecord, edits: Edit[], before: View, view: View): WireUnseen | undefined {
    const sight = view.sightOf(record.id);
    const isOutOfSight = sight === 'off screen' || sight === 'covered';
    const wasOnScreen = before.entries.has(record.id);
    // What an action has scrolled to has no earlier pixels to be compared with.
    const hasEntered = !isOutOfSight && !wasOnScreen && !this.#successors.has(record) && edits.some((it) => it.isNews);
    if (sight === 'seen' && !hasEntered) return undefined;
    const [was, now] = [edits.find((edit) => edit.was)?.was, this.#samples.get(record)];
    let words = was && now ? changeInWords(record, was, now, wasOnScreen) : '';
    if (edits.some(({ redrawn }) => redrawn === 'surely' || (redrawn && isOutOfSight))) words = 'redrawn';
    else if (edits.some((edit) => !edit.was && !edit.redrawn)) words ||= RESTYLED;
    if (!words || (!isOutOfSight && (words === RESTYLED || (hasEntered && words === 'redrawn')))) return undefined;
    // The tree itself tells the colour of a dot, and the shapes of a simple drawing.
    const node = this.nodeOf(record.element);
    if (node?.owner === record && (node.fields.appearance || node.fields.place)) return undefined;
    return { ...this.#change(record, words), ...(!hasEntered && { sight: sight as WireUnseen['sight'] }) };
  }

  /** Controls that have left the screen though nothing scrolled. New content above them is reason enough to move down. */
  #pushedOff(before: View, view: View, since: number): ElementRecord[] {
    return [...before.entries.keys()].flatMap((id) => {
      const record = view.entries.has(id) ? undefined : this.mirror.all.get(id);
      if (!record?.nodes[0]?.fields.control || record.nodeId !== id || !this.#isRendered(record)) return [];
      const { left, right } = boxOf(record.element);
      const isSideways = left >= innerWidth || right <= 0;
      for (let at: ElementRecord | undefined = record; at; at = at.parent)
        if ((at.restyledAt?.self ?? 0) > since) return [];
      return isSideways || this.#reshapedAt <= since ? record : [];
    });
  }

  #change({ id, element }: ElementRecord, words: string): WireUnseen {
    return { id, node: this.nodeOf(element)?.id, words, count: 1 };
  }
}

function outermost(element: SVGElement): SVGElement {
  return element.ownerSVGElement ? outermost(element.ownerSVGElement) : element;
}

/** One entry for the elements that changed alike, and none for a part whose container has one. Pictures come first. */
function grouped(found: ReadonlyMap<ElementRecord, WireUnseen>): WireUnseen[] {
  const isPicture = ({ words }: WireUnseen): boolean => words === 'redrawn' || words === 'changed';
  const groups = new Map<string, WireUnseen>();
  for (const [record, change] of found) {
    let outer = record.parent;
    while (outer && (!found.has(outer) || found.get(outer)?.sight === 'unsure')) outer = outer.parent;
    if (outer && !isPicture(change)) continue;
    const key = change.sight === 'unsure' || change.words === 'redrawn' ? change.id : `${change.words} ${change.sight}`;
    const group = groups.get(key);
    if (group) group.count++;
    else groups.set(key, change);
  }
  return [...groups.values()].sort((a, b) => Number(isPicture(b)) - Number(isPicture(a)));
}
