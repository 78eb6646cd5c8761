// Tells what an edit has done to the layout. The measurement from before it is taken while the session is idle.
import type { Action } from '../../../model/action.js';
import type { Capture, CheckpointRole, Closing } from '../../../model/capture.js';
import type { Finding, FindingKind } from '../../../model/finding.js';
import type { BrowserEvent } from '../../../model/happening.js';
import { groupBy } from '../../../model/sequence.js';
import type { PageState } from '../../../model/state.js';
import type { PageQuery } from '../../../operators/track-page/index.js';
import { ifAnswered, ignoreFailure } from '../../../sources/browser/deadline.js';
import type { FrameProbe } from '../../../sources/browser/frame-probe.js';
import type { TabConnection } from '../../../sources/browser/tab-connection.js';
import type { Reading } from '../../../sources/probe/protocol.js';
import { newlyWrong, placeOf, restyled } from './compare.js';
import { addressOf, type Edit, editBetween, isInput, type View, viewOf } from './edits.js';
import { type Candidate, type Measured, measuredFrom, remembering } from './measured.js';

/** A program's next step comes sooner than this, and a model's much later. */
const IDLE_MS = { least: 20, most: 640 };
const AUDIT_MS = 10_000;
const PREPARE_MS = 2000;
const MAX_NAMED = 3;
/** Causes come before their effects. */
const ORDER: FindingKind[] = [
  'scrolls sideways',
  'broken image',
  'overflows',
  'cut off',
  'covered',
  'overlaps',
  'low contrast',
  'off screen',
];

interface Baseline {
  view: View;
  measured: Measured;
  /** No action has been done on the page since. */
  isCurrent: boolean;
}

export class LayoutWatch {
  /** Whether each step's state has its findings, at the price of waiting for them. */
  measuresEveryStep = false;
  /** As the agent was last shown it. */
  #shown: { view: View; probe: FrameProbe } | undefined;
  #baseline: Baseline | undefined;
  /** The places of doubtful findings that an edit has brought about. They are listed for as long as they last. */
  #confirmed = new Set<string>();
  #hadInput = false;
  #isAskedFor = false;
  #idle: NodeJS.Timeout | undefined;
  /** Grows while steps come too soon for a measurement to end, since one that is cut short only slows them. */
  #idleMs = IDLE_MS.least;

  constructor(private readonly query: PageQuery) {}

  take(capture: Capture): void {
    if (capture.type !== 'action_started') return;
    this.stop();
    this.#hadInput ||= isInput(capture.action_type);
  }

  stop(): void {
    clearTimeout(this.#idle);
  }

  /** Before an action. One that is sure to lay the page out again does not rely on there having been idle time. */
  async prepare(action: Action, tab: TabConnection | undefined): Promise<void> {
    const { type, url, options } = action;
    this.#isAskedFor = options?.layout === true;
    const isReload = type === 'reload' || (type === 'goto' && addressOf(url ?? '') === this.#shown?.view.address);
    const isAwaited = type === 'emulate' || action.change === true;
    const canAnswer =
      tab && tab.main === this.#shown?.probe && !(tab.dialog || tab.stuck || tab.crashed || tab.leavingFor);
    if ((isReload || isAwaited) && canAnswer && !this.#baseline?.isCurrent)
      await ifAnswered(PREPARE_MS, this.#takeBaseline());
  }

  /** As a step ends on this reading of the main frame. */
  async close(
    probe: FrameProbe,
    reading: Reading,
    role: CheckpointRole,
    deadline: AbortSignal,
  ): Promise<{ events: BrowserEvent[]; layout?: Closing['layout'] }> {
    const view = viewOf(probe.document, reading);
    const edit = this.#shown && editBetween(this.#shown.view, view, reading.edit ?? {}, this.#hadInput);
    const before = this.#baseline?.view.address === view.address ? this.#baseline : undefined;
    // With nothing to compare with, only an edit that no action can explain is worth a word.
    const isTold = edit && role.baseline && (before || edit.reach === 'all');
    const isStored = this.measuresEveryStep || this.#isAskedFor;
    const measured = (isTold || isStored) && !deadline.aborted ? await this.#measure(probe, 'audit') : undefined;
    const events = isTold && measured ? this.#news(before, measured, edit) : [];
    // A look at the findings leaves the news to the next step, but must list them.
    if (edit && before && measured && !role.baseline) this.#confirm(newlyWrong(before.measured, measured, edit));
    if (role.baseline) this.#moveOn(probe, view, measured, edit !== undefined);
    if (!measured || !isStored) return { events };
    return { events, layout: { findings: this.#listed(measured), unmeasured: measured.unmeasured } };
  }

  /** All the present findings, between two steps. */
  async findings(probe: FrameProbe): Promise<Finding[] | undefined> {
    const measured = await this.#measure(probe, 'audit');
    return measured && this.#listed(measured);
  }

  /** The findings of the step that has just closed. If it `isShown`, they serve as the measurement in idle time too. */
  async measureAsClosed(
    probe: FrameProbe,
    isShown: boolean,
  ): Promise<Pick<PageState, 'findings' | 'unmeasured'> | undefined> {
    if (isShown) this.stop();
    const shown = this.#shown;
    const measured = await this.#measure(probe, 'audit');
    if (!measured) return undefined;
    if (isShown && shown && shown === this.#shown) this.#setBaseline(shown.view, measured, false);
    const { unmeasured } = measured;
    return { findings: this.query.mask(this.#listed(measured)), ...(unmeasured[0] && { unmeasured }) };
  }

  #moveOn(probe: FrameProbe, view: View, measured: Measured | undefined, isEdited: boolean): void {
    const isSamePage = this.#shown?.view.address === view.address;
    if (!isSamePage) [this.#confirmed, this.#idleMs] = [new Set(), IDLE_MS.least];
    if (measured) {
      this.#setBaseline(view, measured, isEdited);
      this.#confirmed = new Set(measured.candidates.map(placeOf).filter((place) => this.#confirmed.has(place)));
    } else if (!isSamePage) this.#baseline = undefined;
    else if (this.#baseline && (this.#hadInput || isEdited)) this.#baseline.isCurrent = false;
    this.#shown = { view, probe };
    this.#hadInput = false;
    this.stop();
    if (!measured) this.#idle = setTimeout(() => this.#takeBaseline().catch(ignoreFailure), this.#idleMs).unref();
  }

  async #takeBaseline(): Promise<void> {
    const shown = this.#shown;
    const measured = shown && (await this.#measure(shown.probe, 'auditAsRead'));
    this.#idleMs = measured ? IDLE_MS.least : Math.min(4 * this.#idleMs, IDLE_MS.most);
    if (measured && shown === this.#shown) this.#setBaseline(shown.view, measured, false);
  }

  #setBaseline(view: View, measured: Measured, isEdited: boolean): void {
    const earlier = this.#baseline?.view.address === view.address ? this.#baseline.measured : undefined;
    this.#baseline = { view, measured: remembering(measured, earlier, isEdited), isCurrent: true };
  }

  async #measure(probe: FrameProbe, how: 'audit' | 'auditAsRead'): Promise<Measured | undefined> {
    const audit = await ifAnswered(AUDIT_MS, probe.call(how));
    return audit ? measuredFrom(audit, probe, this.query) : undefined;
  }

  #listed({ candidates }: Measured): Finding[] {
    const isListed = (it: Candidate): boolean =>
      !it.doubt || (it.doubt !== 'slight' && this.#confirmed.has(placeOf(it)));
    return inOrder(candidates.filter(isListed).map(({ finding }) => finding));
  }

  #confirm(news: { candidate: Candidate }[]): void {
    for (const { candidate } of news) this.#confirmed.add(placeOf(candidate));
  }

  #news(before: Baseline | undefined, after: Measured, edit: Edit): BrowserEvent[] {
    if (!before) return findingEvents(this.#listed(after), () => false);
    const news = newlyWrong(before.measured, after, edit);
    this.#confirm(news);
    const sure = new Set(news.flatMap(({ candidate, isOld }) => (isOld || before.isCurrent ? candidate.finding : [])));
    const events = findingEvents(inOrder(news.map(({ candidate }) => candidate.finding)), (it) => sure.has(it));
    const changed = restyled(before.measured, after, edit);
    const isSound = events.length === 0 && edit.reach !== 'untouched' && after.unmeasured.length === 0;
    return changed ? [...events, { ...changed, ...(isSound && { sound: true }) }] : events;
  }
}

const inOrder = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));

/** One rule breaks every element that it styles, so findings of a kind are told by the worst and a count. */
function findingEvents(findings: Finding[], isSure: (finding: Finding) => boolean): BrowserEvent[] {
  const kinds = [...groupBy(findings, ({ kind }) => kind).values()];
  const byTag = kinds.flatMap((alike) => [...groupBy(alike, ({ element }) => element.tag).values()]);
  return (byTag.length <= MAX_NAMED ? byTag : kinds).map((alike) => {
    const weightOf = ({ kind, amount = 0 }: Finding): number => (kind === 'low contrast' ? -amount : amount);
    const finding = alike.reduce((worst, next) => (weightOf(next) > weightOf(worst) ? next : worst));
    return {
      type: 'layout_finding',
      finding,
      ...(alike.length > 1 && { alike: alike.length - 1 }),
      ...(!isSure(finding) && { unsure: true }),
    };
  });
}
