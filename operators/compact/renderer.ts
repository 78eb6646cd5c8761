// Decides what each step is told as: nothing, a scoped look, a delta or a new view.
import { asksForKeyframe, isScopedLook } from '../../model/action.js';
import { routeOf } from '../../model/address.js';
import { isMidBatch } from '../../model/batch.js';
import { noisyRefs } from '../../model/happening.js';
import { groupBy } from '../../model/sequence.js';
import { DEFAULT_MEMORY_TOKENS } from '../../model/settings.js';
import { isSameDocument } from '../../model/state.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { followTrees, type StepTrees } from '../../model/tree-index.js';
import { budgetOf, fitEntries } from './budget.js';
import { areExact, deltaLines, eventEntries } from './changes/index.js';
import { costOf, type Line, line, type Rendering, refOf, spans } from './document.js';
import { cheapestKeyframe, fullViewCost, MARKS_WORTH_TOKENS, pageLine, wholeKeyframe } from './keyframe.js';
import { amountOf } from './layout/measure.js';
import { scopedLook } from './look/index.js';
import { withCellsOnce } from './repeated-cells.js';
import { withOptionsOnce } from './repeated-options.js';
import { type Scene, type Step, sceneOf } from './scene.js';
import { failureLines, frameOf, pixelLines, pixelVerdict, verdictLines, withColoursJoined } from './status.js';
import { corrections, type Evidence, isLoad, Transcript } from './transcript.js';

/** With this share of what was on screen gone, the page may have drawn another view. */
const MIN_REDRAWN_SHARE = 0.5;

const MIN_UNPRINTED_TOKENS = 150;

type Trim = (lines: Line[]) => Line[];

/** Renders one agent's steps in order. */
export class Renderer {
  readonly #transcript = new Transcript();
  #trees: StepTrees | undefined;
  /** The current view was not printed, so the next step has nothing to be a delta of. */
  #isOnlyNamed = false;
  /** The steps of the current batch so far, or else the last step alone. */
  #batch: Pick<Evidence, 'step' | 'action' | 'result'>[] = [];

  /** What `trim` takes out of the lines, the agent is not taken to know. With `onlyNames`, a new view is not printed. */
  render(evidence: Evidence, maxTokens: number, trim: Trim = (lines) => lines, onlyNames = false): Rendering {
    const { step, action, result } = evidence;
    const last = this.#batch.at(-1);
    this.#batch = [...((evidence.batch?.position ?? 1) > 1 ? this.#batch : []), { step, action, result }];
    const start = step - (evidence.batch?.position ?? 1);
    // A run that begins with an action is taken to have shown the page before it.
    if (!last && action.type !== 'observe') this.#assumeShown(evidence, budgetOf(maxTokens), start);
    else if (last && step > last.step + 1 && this.#transcript.view) {
      // Steps were lost, so nothing may rely on what the agent was shown before.
      this.#assumeShown(evidence, budgetOf(maxTokens), step, false);
      this.#transcript.forgetEarlierViews();
    }
    if (isMidBatch(evidence)) return { kind: 'scoped', lines: [] };

    // The last step of a batch tells what all of its inexact names were taken for.
    const inexact = this.#batch.filter((it) => it.result.matched);
    const takenFor = groupBy(
      inexact,
      ({ action, result }) => `${action.target}\n${action.type === 'select' && action.text}\n${result.target?.name}`,
    );
    const matched = Array.from(takenFor.values(), ([first]) => first?.result.matched).join(', ');
    const told = { ...this.#transcript.withoutKnownFailures(evidence), result: { ...result, matched } };
    const budget = budgetOf((action.type === 'observe' ? action.options?.maxTokens : undefined) ?? maxTokens);
    const rendering = this.#render(told, budget, trim, onlyNames);
    this.#transcript.add(evidence, rendering.lines);
    return rendering;
  }

  /** Whether the agent has read all of this node of the last page. */
  hasTold({ ref }: TreeNode): boolean {
    return this.#transcript.view?.get(ref)?.isWhole === true;
  }

  #assumeShown({ before }: Evidence, budget: number, step: number, isCertain = true): void {
    const scene = sceneOf(before.state);
    this.#transcript.enter(scene, step, isCertain).read(wholeKeyframe(scene, { budget }), scene);
  }

  #render(evidence: Evidence, budget: number, trim: Trim, onlyNames: boolean): Rendering {
    const transcript = this.#transcript;
    const { action, result, between, diff } = evidence;
    this.#trees = followTrees(this.#trees, evidence.before.state.tree, evidence.after.state.tree);
    const before = sceneOf(evidence.before.state, this.#trees.before);
    const after = sceneOf(evidence.after.state, this.#trees.after);
    if (isScopedLook(action)) {
      const lines = lookLines(evidence, after, budget);
      transcript.look(lines, after, diff.patch.entries.length > 0);
      return { kind: 'scoped', lines };
    }
    const { view } = transcript;
    const isScroll = this.#batch.some((it) => it.action.type === 'scroll');
    const context = { before, after, target: result.target?.ref, isScroll, noisy: noisyRefs(between) };
    const isOtherView = routeOf(before.state.url) !== routeOf(after.state.url);
    const step = view && !asksForKeyframe(action) ? { ...context, view, isOtherView } : undefined;
    const account =
      step && isSameDocument(before.state, after.state) && !isLoad(evidence) && !this.#isOnlyNamed
        ? this.#deltaOrNewView(evidence, step, budget, onlyNames)
        : this.#newView(evidence, context, budget, step);
    this.#isOnlyNamed =
      onlyNames && account.kind === 'keyframe' && !after.state.modal && costOf(account.lines) > MIN_UNPRINTED_TOKENS;
    const whole = this.#isOnlyNamed ? onlyNamed(account, after) : account;
    const shorten: Trim = (lines) =>
      action.options?.detail === 'full' ? trim(lines) : withCellsOnce(withOptionsOnce(trim(lines)));
    const rendering = {
      ...whole,
      lines: shorten(whole.lines),
      standalone: whole.standalone && shorten(whole.standalone),
    };

    if (step && rendering.kind === 'delta') step.view.follow(diff, step, rendering.lines);
    else transcript.enter(after, evidence.step);
    if (rendering.kind === 'keyframe' && (!step || transcript.aheadOfBaseline)) transcript.forgetEarlierViews();
    transcript.aheadOfBaseline = undefined;
    transcript.view?.read(rendering.lines, after);
    return rendering;
  }

  /** With a `step`, the view may be told against earlier ones. */
  #newView(evidence: Evidence, scenes: Omit<Step, 'view'>, budget: number, step?: Step): Rendering {
    const { action, diff, settings } = evidence;
    const { after } = scenes;
    const { opening, closing } = frameOf(evidence, scenes, budget);
    const available = budget - costOf([...opening, ...closing]);
    // Another view has other styles, off screen too.
    const news = diff.changes.filter(({ event }) => !(step?.isOtherView && event?.type === 'unseen_change'));
    const events = fitEntries(eventEntries(news, after.state), available / 2, after.tree);
    const isLook = action.type === 'observe';
    const isFirst = isLook
      ? !this.#transcript.view
      : !step || step.isOtherView || isLoad(evidence) || isUncovered(step);
    // A view that still shows what was entered is the answer to a search.
    const isAnswer = action.text && [...descendants(after.state.tree)].some(({ value }) => value === action.text);
    const options = {
      budget: available - costOf(events),
      detail: isLook ? action.options?.detail : undefined,
      // A list that is drawn again in its place answers a filter, and is printed as far as its delta would be.
      isArrival: isFirst && !isAnswer && !action.options?.detail && action.options?.maxTokens === undefined,
    };
    const { lines, standalone, changes }: Omit<Rendering, 'kind'> = step
      ? cheapestKeyframe(options, {
          transcript: this.#transcript,
          reach: settings.memory_tokens ?? DEFAULT_MEMORY_TOKENS,
          step,
          differences: isLoad(evidence) ? undefined : diff,
          pixels: pixelVerdict(evidence),
        })
      : { lines: wholeKeyframe(after, options) };
    const framed = (page: Line[]): Line[] => [...opening, ...events, ...page, ...closing];
    return { kind: 'keyframe', lines: framed(lines), standalone: standalone && framed(standalone), changes };
  }

  /** A route change or a redraw is a new view, unless its delta is exact and costs no more. */
  #deltaOrNewView(evidence: Evidence, step: Step, budget: number, onlyNames: boolean): Rendering {
    const { after, isOtherView } = step;
    const { diff } = evidence;
    const { opening, closing, hasValues } = frameOf(evidence, step, budget);
    const shownInLooks = this.#transcript.aheadOfBaseline?.values() ?? [];
    const changes = [...diff.changes, ...corrections(shownInLooks, diff.changes, step)];
    const body = deltaLines({ ...diff, changes }, step, budget - costOf([...opening, ...closing]));
    const lines = [...opening, ...body, ...verdictLines(evidence, body.length > 0 || hasValues), ...closing];
    const delta: Rendering = { kind: 'delta', lines: withColoursJoined(lines, evidence) };

    const isDearer = body.length > 0 && costOf(body) > fullViewCost(after.state);
    // The edits behind a dialog mean nothing to an agent that has not read the page there.
    const isUnread = body.filter(({ mark }) => mark && mark !== '!').length > 1 && uncoversUnread(step);
    if (!isOtherView && !isDearer && !isUnread && !isRedraw(step)) return delta;
    const keyframe = this.#newView(evidence, step, budget, step);
    const isUnasked = onlyNames && costOf(body) > MIN_UNPRINTED_TOKENS;
    if (isUnread || isUnasked || (isOtherView && !areExact(body, step))) return keyframe;
    return costOf(keyframe.lines) + (isDearer ? 0 : MARKS_WORTH_TOKENS) < costOf(lines) ? keyframe : delta;
  }
}

/** A view with its address, events and alerts, and only a count of its content. */
function onlyNamed({ lines, standalone = lines, changes }: Rendering, { state: { tree } }: Scene): Rendering {
  const alerts = [...descendants(tree)].filter(({ role, invalid }) => role === 'alert' || invalid);
  const urgent = new Set(alerts.flatMap((it) => [...descendants(it)]).map(({ ref }) => ref));
  const kept = standalone.filter(
    ({ kind, told = [] }) =>
      (kind !== 'content' && kind !== 'container' && kind !== 'count') || told.some(({ ref }) => urgent.has(ref)),
  );
  const rest = line('count', spans`… ${amountOf([tree])} in ${refOf(tree)}: observe prints them`);
  return { kind: 'keyframe', lines: kept.flatMap((it) => (it.kind === 'page' ? [it, rest] : it)), changes };
}

function isMostOnScreen({ tree, inView }: Scene, test: (node: TreeNode) => boolean): boolean {
  const leaves = tree.all([...inView]).filter(({ children }) => !children);
  return leaves.filter(test).length > MIN_REDRAWN_SHARE * leaves.length;
}

/** A view of a page that is blocked would leave out what the step did behind the dialog. */
const isRedraw = ({ before, after }: Step): boolean =>
  !after.state.modal && isMostOnScreen(before, ({ ref }) => !after.tree.has(ref));

const isUncovered = ({ before, after }: Step): boolean => Boolean(before.state.modal && !after.state.modal);

const uncoversUnread = (step: Step): boolean =>
  isUncovered(step) && isMostOnScreen(step.after, (node) => step.before.tree.has(node.ref) && !step.view.knows(node));

function lookLines(evidence: Evidence, after: Scene, budget: number): Line[] {
  const { action, result, before } = evidence;
  const options = action.options ?? {};
  if (!result.ok) return failureLines(result, budget);
  // Nothing may stand beside the JSON, which gives the address itself.
  if (options.rows) return scopedLook(after, options, budgetOf(options.maxTokens ?? 0), result);
  const opening = before.state.url === after.state.url ? [] : [pageLine(after.state, budget)];
  const pictures = pixelLines(evidence);
  const left = budget - costOf([...opening, ...pictures]);
  return [...opening, ...scopedLook(after, options, left, result), ...pictures];
}
