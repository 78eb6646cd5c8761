// What the earlier steps of a batch leave for its last one to tell: looks and messages.
import { type Action, isScopedLook } from '../../model/action.js';
import { routeOf } from '../../model/address.js';
import { isMidBatch } from '../../model/batch.js';
import { runsOf } from '../../model/sequence.js';
import { quoted } from '../../model/text.js';
import { descendants, differingFields, type TreeNode } from '../../model/tree.js';
import { budgetOf } from './budget.js';
import { costOf, type Line, line, type Rendering, status, toldIn } from './document.js';
import { pageLine } from './keyframe.js';
import { scopedLook } from './look/index.js';
import { Renderer } from './renderer.js';
import { sceneOf } from './scene.js';
import { failureLines, valueLines } from './status.js';
import type { Evidence } from './transcript.js';
import { type ValueSet, valueSetBy, valuesSetLines } from './values-set.js';

const MAX_MESSAGE_CHARS = 300;
/** Nobody reads what is shown for less. */
const MIN_READ_MS = 500;
const SENTENCE_END = /[^.][.!。！](?: |$)/;

interface BatchStep {
  position: number;
  messages: string[];
  look: Line[] | undefined;
  /** The page as the step left it. */
  tree: TreeNode;
  /** If it is a scoped look, it prints content, as a search does not. */
  hasContent: boolean;
  isWholePage: boolean;
  set: ValueSet | undefined;
  /** The texts that have come and gone in the batch so far. */
  gone: string[];
  flickers: string[];
  wentWrong: boolean;
}

/** Renders one agent's steps in order, with a batch's looks and messages in their places around its net change. */
export class BatchRenderer {
  readonly #renderer = new Renderer();
  #steps: BatchStep[] = [];

  render(evidence: Evidence, maxTokens: number): Rendering {
    const { batch, diff } = evidence;
    if (!batch) return this.#renderer.render(evidence, maxTokens);
    const { position, messages = [], opens } = batch;
    const look = lookOf(evidence, maxTokens);
    const { tree } = evidence.after.state;
    const { find, rows } = evidence.action.options ?? {};
    const isWholePage = evidence.action.type === 'observe' && !isScopedLook(evidence.action);
    const hasContent = !isWholePage && (rows || find === undefined);
    const step = {
      position,
      messages,
      look,
      isWholePage,
      tree,
      hasContent,
      set: valueSetBy(evidence),
      wentWrong: batch.refused === true || batch.stopped !== undefined,
      gone: evidence.between.gone.map(({ text }) => text),
      flickers: flickersIn(evidence, position > 1 ? this.#steps.at(-1) : undefined),
    };
    this.#steps = [...(position > 1 ? this.#steps : []), step];
    if (isMidBatch(evidence)) return this.#renderer.render(evidence, maxTokens);

    const said = this.#steps.flatMap((it) => it.messages);
    // Of the views that were left behind, a label that showed for a while is no news. A sentence may be.
    const hasLeft = opens || routeOf(evidence.before.state.url) !== routeOf(evidence.after.state.url);
    const isBehind = (text: string): boolean =>
      (hasLeft && position > 2) || this.#steps.slice(0, -1).some(({ flickers }) => flickers.includes(text));
    const isSpent = (text: string): boolean =>
      said.some((words) => words.includes(text)) || (isBehind(text) && !SENTENCE_END.test(text));
    const changes = diff.changes.filter(({ type, after }) => type !== 'text_flashed' || !isSpent(String(after)));
    // The net change is told as that of an action, whatever the last step was.
    const asAction: Action = look ? { type: 'wait' } : evidence.action;
    const action: Action = opens ? { type: 'goto', options: { delta: false } } : asAction;
    const trim = (lines: Line[]): Line[] =>
      this.#steps.filter((it) => it.hasContent && it.tree === tree).reduce(withoutSeen, lines);
    // Who ends with a search has asked for its result, and not for the page.
    const isAnswered =
      find !== undefined &&
      !rows &&
      !this.#steps.some((it) => it.wentWrong) &&
      look?.some(({ kind }) => kind === 'content');
    const told = { ...evidence, action, diff: { ...diff, changes } };
    const net = this.#renderer.render(told, maxTokens, trim, isAnswered);
    const around = (lines: Line[]): Line[] =>
      this.#around([...lines, ...valuesSetLines(this.#steps, tree, lines)], tree);
    return { ...net, lines: around(net.lines), standalone: net.standalone && around(net.standalone) };
  }

  /** Of a look at the whole page, only what has changed since, or is told nowhere else. */
  #unlikeEnd(look: Line[], tree: TreeNode): Line[] {
    const now = new Map(Array.from(descendants(tree), (node) => [node.ref, node]));
    const stays = (node: TreeNode): boolean => {
      const later = now.get(node.ref);
      if (!node.name && !node.control) return true;
      return later !== undefined && differingFields(node, later).length === 0 && this.#renderer.hasTold(later);
    };
    const isKnown = ({ told = [] }: Line): boolean => told.some(({ ref }) => now.has(ref)) && told.every(stays);
    return runsOf(look, (it, last) => isKnown(it) && isKnown(last)).flatMap((run) => {
      const first = run[0] as Line;
      const pointer = line('count', '… as in the end', { depth: first.depth });
      return isKnown(first) && costOf(run) > 2 * costOf([pointer]) ? pointer : run;
    });
  }

  #around(net: Line[], tree: TreeNode): Line[] {
    const parts = this.#steps.map(({ position, messages, look, isWholePage }): Line[] => [
      ...messages
        .filter((words) => !toldIn(net).some(({ name }) => name?.includes(words)))
        .map((words) => line('event', `after action ${position}: ${quoted(words, MAX_MESSAGE_CHARS)}`, { mark: '!' })),
      ...(look?.length
        ? [...status(`action ${position} saw:`), ...(isWholePage ? this.#unlikeEnd(look, tree) : look)]
        : []),
    ]);
    const last = parts.pop() ?? [];
    // The page may have changed since, so an earlier look is no knowledge of it.
    const earlier = parts.flat().map(({ told: _told, ...it }) => it);
    return [...earlier, ...status(this.#steps.slice(0, -1).some(({ look }) => look) && 'in the end:'), ...net, ...last];
  }
}

/** What came and went by itself within this step, too briefly to be read. The step may also have cut a message short. */
function flickersIn({ between }: Evidence, last: BatchStep | undefined): string[] {
  const stood = (text: string): boolean =>
    last !== undefined &&
    (last.gone.includes(text) || [...descendants(last.tree)].some(({ name }) => name && text.startsWith(name)));
  return between.gone.flatMap(({ text, shown_ms }) => (shown_ms < MIN_READ_MS && !stood(text) ? text : []));
}

/** Points at a look in place of the lines that it prints too. What went or changed is still told as that. */
function withoutSeen(net: Line[], { position, look = [] }: BatchStep): Line[] {
  const cut = new Set(look.flatMap((it) => it.cut ?? []));
  const nodes = [...toldIn(look), ...look.flatMap(({ record }) => (record ? [...descendants(record)] : []))];
  const seen = new Set(nodes.flatMap((node) => (cut.has(node) ? [] : node.ref)));
  const isSeen = ({ mark = '+', told = [] }: Line): boolean =>
    mark === '+' &&
    told.some(({ ref }) => seen.has(ref)) &&
    told.every(({ ref, name, control }) => seen.has(ref) || !(name || control));
  const kept: Line[] = [];
  let hasPointed = false;
  for (let at = 0; at < net.length; ) {
    const first = net[at] as Line;
    const end = net.findIndex((it, index) => index >= at && !isSeen(it));
    const run = net.slice(at, end < 0 ? undefined : Math.max(end, at + 1));
    const pointer = line('count', `… see action ${position}`, { depth: first.depth, mark: first.mark });
    const isLeftOut = isSeen(first) && costOf(run) > 2 * costOf([pointer]);
    // One pointer is enough for all that the look has.
    kept.push(...(!isLeftOut ? run : hasPointed && first.mark ? [] : [pointer]));
    hasPointed ||= isLeftOut;
    at += run.length;
  }
  return kept;
}

/** A plain look that begins or ends a batch is answered by the net change. */
function lookOf(evidence: Evidence, maxTokens: number): Line[] | undefined {
  const { action, batch, result, before, after } = evidence;
  const isMid = isMidBatch(evidence);
  if (isMid && result.value !== undefined) return valueLines(result, budgetOf(maxTokens));
  if (action.type !== 'observe' || !(isScopedLook(action) || (isMid && batch?.position !== 1))) return undefined;
  const options = action.options ?? {};
  const budget = budgetOf(options.maxTokens ?? (options.rows ? 0 : maxTokens));
  if (!result.ok) return isMid ? failureLines(result, budget) : [];
  const isElsewhere = isMid && !options.rows && before.state.url !== after.state.url;
  const lines = scopedLook(sceneOf(after.state), options, budget, result, true);
  return isElsewhere ? [pageLine(after.state, budget, before.state.url), ...lines] : lines;
}
