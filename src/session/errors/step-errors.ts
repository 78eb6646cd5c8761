// The one definition of a step that went wrong on the page, for batches, `no_errors` and the Playwright fixture.
import type { Subscription } from 'rxjs';
import type { Action, ActionResult } from '../../../model/action.js';
import type { SourceEvent } from '../../../model/event.js';
import { type BrowserEvent, FORM_REFUSED } from '../../../model/happening.js';
import { groupBy } from '../../../model/sequence.js';
import { patternOfWords } from '../../../model/shown-words.js';
import type { PageState } from '../../../model/state.js';
import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { described } from '../../../operators/wording/node.js';
import { ifAnswered, ignoreFailure } from '../../../sources/browser/deadline.js';
import { eachProbe } from '../../../sources/browser/tab-reading.js';
import type { MessageLook } from '../../../sources/probe/protocol.js';
import type { LivePage } from '../../live/checkpoint.js';
import {
  echoesOf,
  isErrorMessage,
  isReply,
  type Line,
  linesOf,
  MAX_MESSAGE_CHARS,
  newLines,
  type Setting,
  valuesIn,
} from './messages.js';
import { formOf, meaningOf } from './wording.js';

export interface PageError {
  /** For the agent. Page text in it is quoted. */
  words: string;
  /** The message, while it is on the page. */
  message?: TreeNode;
  /** The field that is at fault. */
  field?: TreeNode;
  /** It is only a request that the server refused, and not for the page itself. */
  isWrite?: boolean;
  /** With `isWrite`: the action has changed the page all the same. */
  isAnswered?: boolean;
}

type Patch = Extract<SourceEvent, { type: 'patch' }>;

/** Words that a small change put up during the step, and how they looked then. */
interface Flash {
  words: string;
  texts: number;
  look: Promise<MessageLook | undefined>;
}

const MAX_QUOTE_CHARS = 100;
const MAX_LOOKS = 200;
const MAX_FLASH_TEXTS = 3;
/** A toast that a click dismisses may have a title and a text. */
const MIN_OPTIONS = 3;
const MAX_FLASHES = 20;
const MAX_CHANGED_NODES = 20_000;
const MAX_REPLIES = 3;
const MAX_EVENTS = 200;
const LOOK_MS = 2000;
const FIELD_ROLES = new Set(['textbox', 'combobox', 'spinbutton', 'searchbox']);

/** A read that fails is mostly a picture, or a page that asks what its server can do. */
export const isWriting = (method = 'GET'): boolean => !['GET', 'HEAD', 'OPTIONS', 'PROPFIND'].includes(method);

/** Follows one step, and finds as it closes what the page and its server have said against it. */
export class StepErrors {
  /** What the page said to the action, other than errors: a toast, a banner or a status line. */
  replies: string[] = [];
  readonly #before: PageState | undefined;
  readonly #following: Subscription;
  readonly #events: BrowserEvent[] = [];
  readonly #flashes = new Map<string, Flash>();
  /** Who last changed each node: the action, or the page by itself, as a clock or a feed does. */
  readonly #changedBy = new Map<string, 'action' | 'page'>();
  #isAnswered = false;
  #after: PageState | undefined;
  #target: ActionResult['target'];
  #shown: PageError[] = [];

  constructor(
    private readonly page: LivePage,
    private readonly action: Action,
  ) {
    this.#before = page.feed.query.latest;
    // The feed begins with the past, which holds what a look has yet to tell. An action did not cause that.
    let isOwn = action.type === 'observe';
    this.#following = page.feed.events$.subscribe({
      next: (event) => {
        isOwn ||= event.type === 'action_started';
        if (isOwn) this.#take(event);
      },
      error: ignoreFailure,
    });
  }

  /** The most telling first. */
  get found(): PageError[] {
    const isRefusedForm = this.#events.some((it) => it.type === 'notice' && it.code === 'form_refused');
    const page = this.#after?.url.split('#')[0];
    // What never reaches a server is mostly a tracker.
    const failed = this.#events.flatMap((it) => (it.type === 'network_error' && it.status !== undefined ? it : []));
    // A form may be posted to the page's address, but what an opening page sends there is its own affair.
    const isPage = ({ url, method }: { url?: string; method?: string }): boolean =>
      url === page && (method === 'GET' || (method === 'POST' && this.action.type !== 'goto'));
    const refused = failed.filter((it) => isPage(it) || isWriting(it.method));
    const isWrite = !refused.some(isPage);
    return [
      ...this.#shown,
      ...(isRefusedForm ? [{ words: FORM_REFUSED }] : []),
      ...(refused.length > 0 ? [{ words: 'the server refused a request', isWrite, isAnswered: this.#isAnswered }] : []),
    ];
  }

  /** Call with the step's last reading, before it closes. */
  readonly inspect = async (after: PageState): Promise<void> => {
    this.#after = after;
    const before = this.#before ?? after;
    const [old, now] =
      before.tree === after.tree && this.#flashes.size === 0 ? [[], []] : [linesOf(before.tree), linesOf(after.tree)];
    const isOwn = ({ node }: Line): boolean => before.tree.ref !== after.tree.ref || !this.#isBackground(node);
    const fresh = newLines(old, now);
    const hasOwn = fresh.some(isOwn);
    const hasChanged = before.tree !== after.tree && [...this.#changedBy.values()].includes('action');
    this.#isAnswered = hasOwn || (!this.action.submit && hasChanged);
    const news = hasOwn ? fresh : [...new Set([...this.#saidAgain(now, before, after).filter(isOwn), ...fresh])];
    const texts = news.filter(({ isControl }) => !isControl);
    const buttons = news.filter(({ node }) => node.role === 'button');
    const restyled = this.#restyledFields(before, after);
    const candidates = likeliestFirst(texts.filter(({ words }) => words.length <= MAX_MESSAGE_CHARS));
    const looks = await this.#looksOf(
      [...restyled, ...[...candidates, ...buttons.slice(0, MAX_LOOKS)].map(({ node }) => node)],
      news,
    );
    const isRed = ({ ref }: TreeNode, part: 'text' | 'box'): boolean => looks.get(ref)?.[part] === 'error';
    // A button with a sign or an icon, or one in the message's own red, only dismisses it.
    const choices = buttons.filter(({ node, whole }) => whole === node && /\p{L}{2}/u.test(node.name ?? ''));
    const isNewDialog = after.modal?.refs.some((ref) => !before.modal?.refs.includes(ref)) === true;
    const asks =
      (isNewDialog && choices.length > 1) ||
      choices.some(({ node }) => isRed(node, 'box') && !looks.get(node.ref)?.tinted) ||
      (choices.length > 1 &&
        [...texts.map(({ node }) => node), ...this.#around(choices)].some(({ name = '' }) => /[?？؟]$/.test(name)));
    const hasFailedRequest = this.#events.some(({ type }) => type === 'network_error');
    const typed = texts.length + this.#flashes.size > 0 ? [before.tree, after.tree].flatMap(valuesIn) : [];
    if (this.#target) typed.push(...echoesOf(this.#target, candidates));
    const pressed = this.#target && this.page.feed.query.holderOf(this.#target.ref)?.node;
    const isUnfolded = pressed?.expanded ?? pressed?.selected ?? pressed?.current;
    const options = texts.filter((it) => isOwn(it) && it.node.control && formOf(it.words) !== 'sentence');
    const isOpened = (isUnfolded && this.action.type === 'click') || options.length >= MIN_OPTIONS;
    const setting = { texts: texts.length, asks, hasFailedRequest, isOpened };
    // What the page changes by itself does not make the action's message a part of a view.
    const ownSetting = { ...setting, texts: texts.filter(isOwn).length };
    const settingOf = (line: Line): Setting => (isOwn(line) ? ownSetting : setting);
    const errors = candidates.filter((it) => isErrorMessage(it, looks.get(it.node.ref) ?? {}, settingOf(it), typed));

    const standing = new Set([...old, ...now].map(({ words }) => words));
    const flashed: string[] = [];
    const replies = candidates.flatMap((line) =>
      !errors.includes(line) && isReply(line, looks.get(line.node.ref) ?? {}, settingOf(line)) ? line.words : [],
    );
    for (const { words, texts, look } of [...this.#flashes.values()]) {
      // Words that trail off told of work under way.
      if (standing.has(words) || /(?:…|\.\.\.)$/.test(words)) continue;
      const node = { ref: '', role: 'text', name: words };
      const line = { node, words, isControl: false, inRecord: false, whole: node };
      const seen = await look;
      // A field's complaint that has gone again is settled.
      if (seen && !seen.field && isErrorMessage(line, seen, { ...setting, texts }, typed)) flashed.push(words);
      // An alert that gave way to the result told of work under way too.
      else if (isReply(line, { ...seen, announced: false, floats: false }, { ...setting, texts })) replies.push(words);
    }

    this.replies = [...new Set(replies)].slice(0, MAX_REPLIES);

    const wordsOf = ({ whole }: Line): string => texts.flatMap((it) => (it.whole === whole ? it.words : [])).join(' ');
    const said = [...errors.map(wordsOf), ...flashed];
    const isExpected = [this.action.expect?.text ?? []]
      .flat()
      .some((words) => said.some((it) => patternOfWords(this.page.feed.query.mask(words)).test(it.normalize('NFKC'))));
    const says = (words: string): string => `the page says ${quoted(words, MAX_QUOTE_CHARS)}`;
    const fields = [...newlyInvalid(before.tree, after.tree), ...restyled.filter((it) => isRed(it, 'box'))];
    this.#shown = isExpected
      ? []
      : [
          ...fields.map((field) => ({ words: `${described(field)} is invalid`, field })),
          ...errors.map((line) => ({
            words: says(wordsOf(line)),
            message: line.whole,
            field: looks.get(line.node.ref)?.fieldNode,
          })),
          ...flashed.map((words) => ({ words: says(words) })),
        ];
  };

  stop(): void {
    this.#following.unsubscribe();
  }

  /** A second try may bring the words of the first again. */
  #saidAgain(now: Line[], before: PageState, after: PageState): Line[] {
    const isSent = this.action.submit || ['click', 'press', 'custom'].includes(this.action.type);
    if (isSent && before.tree.ref !== after.tree.ref && before.url === after.url)
      return now.filter(({ whole, words }) => whole.role === 'alert' || meaningOf(words) === 'failure');
    return now.filter(({ words }) => this.#flashes.has(words));
  }

  /** The containers of the first line, one of which may have a question as its legend. */
  #around([line]: Line[]): TreeNode[] {
    const holder = line && this.page.feed.query.holderOf(line.node.ref);
    return holder
      ? this.page.feed.query.around(holder).flatMap((it) => [it, ...(it.role === 'form' ? (it.children ?? []) : [])])
      : [];
  }

  #isBackground({ ref }: TreeNode): boolean {
    const holder = this.page.feed.query.holderOf(ref);
    // What has gone again since the last reading went by itself.
    return !holder || this.#changedBy.get(`${holder.document} ${holder.id}`) === 'page';
  }

  /** The fields that the action gave another style, other than by entering or leaving them. */
  #restyledFields(before: PageState, after: PageState): TreeNode[] {
    const was = new Map(before.layout.map((entry) => [entry.id, entry]));
    return after.layout.flatMap(({ id, ref, paint, restyled }) => {
      const old = was.get(id);
      if (!ref || !old || restyled !== 'action' || old.paint === paint || old.focused || ref === this.#target?.ref)
        return [];
      const node = this.page.feed.query.holderOf(ref)?.node;
      return node && FIELD_ROLES.has(node.role) && !node.invalid ? node : [];
    });
  }

  async #looksOf(nodes: TreeNode[], news: Line[]): Promise<Map<string, MessageLook & { fieldNode?: TreeNode }>> {
    const { source, feed } = this.page;
    const looks = new Map<string, MessageLook & { fieldNode?: TreeNode }>();
    if (nodes.length === 0 || !source.active) return looks;
    const placesOf = (all: TreeNode[]) => all.flatMap(({ ref }) => feed.query.holderOf(ref) ?? []);
    const [asked, fresh] = [placesOf(nodes), placesOf(news.map(({ node }) => node))];
    await eachProbe(source.active, async (probe) => {
      const own = asked.filter(({ document }) => document === probe.document);
      if (own.length === 0) return;
      const freshIds = fresh.flatMap(({ document, id }) => (document === probe.document ? id : []));
      const answers = await probe.call(
        'messageLooks',
        own.map(({ id }) => id),
        freshIds,
      );
      for (const [at, { node }] of own.entries()) {
        const look = answers[at] ?? {};
        looks.set(node.ref, {
          ...look,
          fieldNode: look.field ? feed.query.nodeAt(probe.addressOf(look.field)) : undefined,
        });
      }
    });
    return looks;
  }

  #take(event: SourceEvent): void {
    if (event.type === 'browser' && this.#events.length < MAX_EVENTS) this.#events.push(event.event);
    else if (event.type === 'action_ended') this.#target = event.result.target;
    else if (event.type === 'patch') this.#notePatch(event);
  }

  #notePatch({ document, nodes, removed }: Patch): void {
    // What comes and goes is no lasting change.
    for (const id of removed)
      if (this.#changedBy.has(`${document} ${id}`)) this.#changedBy.set(`${document} ${id}`, 'page');
    // What has come has the cause of the node that it came in.
    const isByItself = new Set(nodes.filter((it) => it.by_itself));
    const arrivals = groupBy(nodes, (it) => it.added_to);
    for (const { id } of isByItself) for (const node of arrivals.get(id) ?? []) isByItself.add(node);
    const [own, background] = [nodes.filter((it) => !isByItself.has(it)), [...isByItself]];
    for (const node of nodes) {
      const key = `${document} ${node.id}`;
      if (this.#changedBy.has(key) || this.#changedBy.size < MAX_CHANGED_NODES)
        this.#changedBy.set(key, isByItself.has(node) ? 'page' : 'action');
    }
    this.#noteFlashes(document, own);
    // A server may push its refusal, but a ticker must leave room for the action's.
    if (this.#flashes.size < MAX_FLASHES / 2) this.#noteFlashes(document, background);
  }

  /** A toast may be gone before the step ends, so its look is asked for at once. */
  #noteFlashes(document: string, nodes: Patch['nodes']): void {
    // What is said of half-entered text is taken back as the rest comes.
    if (['type', 'select'].includes(this.action.type) && !this.action.submit) return;
    const texts = nodes.filter(
      ({ fields: { role, name } }) => name && ['text', 'alert', 'status', 'clickable'].includes(role),
    );
    if (texts.length === 0 || texts.length > MAX_FLASH_TEXTS || this.#flashes.size >= MAX_FLASHES) return;
    const { active } = this.page.source;
    const probe = [...(active?.probes.values() ?? [])].find((it) => it.document === document);
    if (!probe) return;
    const looks = ifAnswered(
      LOOK_MS,
      probe.call(
        'messageLooks',
        texts.map(({ id }) => id),
        nodes.map(({ id }) => id),
      ),
    ).catch(ignoreFailure);
    for (const [
      at,
      {
        fields: { name: words = '' },
      },
    ] of texts.entries())
      this.#flashes.set(words, { words, texts: texts.length, look: looks.then((it) => it?.[at]) });
  }
}

/** On a long page only so many are looked at. */
function likeliestFirst(lines: Line[]): Line[] {
  if (lines.length <= MAX_LOOKS) return lines;
  return [
    ...new Set([...lines.filter(({ whole }) => whole.role === 'alert'), ...lines.filter(({ inRecord }) => !inRecord)]),
  ].slice(0, MAX_LOOKS);
}

/** Also by name, since a form that is posted back has new fields. */
function newlyInvalid(before: TreeNode, after: TreeNode): TreeNode[] {
  if (before === after) return [];
  const isInvalid = ({ invalid, message }: TreeNode): boolean => !!(invalid || message);
  const invalid = [...descendants(after)].filter(isInvalid);
  const old = invalid.length > 0 ? [...descendants(before)] : [];
  return invalid.filter(({ ref, role, name }) => {
    const was = old.find((it) => it.ref === ref) ?? old.find((it) => name && it.role === role && it.name === name);
    return was !== undefined && !isInvalid(was);
  });
}
