import { holdsMask } from '../../model/secrets/spellings.js';
import { lowest } from '../../model/target/names.js';
import { isSpeltAs } from '../../model/target/strict.js';
import { folded, wordMatcher } from '../../model/target/words.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { described } from '../../operators/wording/node.js';
import { atMost, ifAnswered, ignoreFailure } from '../../sources/browser/deadline.js';
import type { OptionState } from '../../sources/probe/protocol.js';
import { type ActionContext, ActionFailure, type Found, ifOutOfReach } from './context.js';
import { pressKey } from './keyboard.js';
import { isLooselyFor, isShortFor, isTitle, nearest, optionsIn } from './options.js';
import { clickOn, settled, Unreachable } from './pointer.js';
import { currentTree, locate, revealed } from './revealed.js';
import { candidatesFor, tellMatch } from './targets.js';
import { takesKeys, typeInto } from './typing.js';

const OPTION_ROLES = new Set(['option', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'treeitem', 'radio']);
/** For a list to open, or a search to be answered. */
const LIST_MS = 4000;
const GLANCE_MS = 100;
const CLOSE_MS = 400;
const MAX_PAGES = 40;
const ANSWER_MS = 1000;
/** "No results for …" repeats the search as an offer to create it does. */
const DENIAL = /\b(no|not|nothing)\b/i;

const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();
const isMarked = ({ role }: TreeNode): boolean => OPTION_ROLES.has(role);

function labelOf(node: TreeNode): string {
  return plain(node.name ?? [...descendants(node)].flatMap(({ name }) => name ?? []).join(' '));
}

/** Whatever opens a list when it is pressed or typed in. Its options are what appears, whatever their roles. */
export class Dropdown {
  /** The words asked for, until they prove to stand for a longer label. */
  #wanted: string;
  readonly #before: TreeNode;
  readonly #focusBefore: string | undefined;
  readonly #seen = new Set<string>();
  #opener: Found;
  #isPressed = false;
  #marksOptions = false;
  #parts: TreeNode[] = [];
  #options: TreeNode[] = [];
  /** The box that has been typed in, and the text that it had. */
  #search: { box: Found; old: string } | undefined;

  constructor(
    private readonly context: ActionContext,
    private readonly found: Found,
    private readonly words: string,
  ) {
    this.#wanted = plain(words);
    this.#before = context.tree();
    this.#focusBefore = context.query.latest?.focused_ref;
    this.#opener = { ...found, words: undefined };
  }

  get #isExact(): boolean {
    return this.context.wholeNames.includes(this.words);
  }

  async choose(): Promise<void> {
    try {
      const listed = await this.#open();
      if (!listed && (await this.#chooseInRevealed())) return;
      const option = listed ?? (await this.#seek());
      if (!option) throw this.#noOption();
      await this.#pick(option);
    } catch (error) {
      // The first failure is the one to tell.
      await atMost(LIST_MS, this.#undoSearch().catch(ignoreFailure));
      await atMost(LIST_MS, this.#close(true).catch(ignoreFailure));
      throw error;
    }
    // A list of several choices stays open, and may apply them only as it closes. A link has left the page.
    await atMost(LIST_MS, this.#close(false).catch(ifOutOfReach));
  }

  async #open(): Promise<Found | undefined> {
    const { context, found } = this;
    const option = await this.#look();
    if (option || this.#options.some(isMarked)) return option;
    const hadList = (await found.probe.call('listState', found.id)) === 'floats';
    this.#seen.clear();
    await clickOn(context, this.#opener).catch(async (error: unknown) => {
      if (!(error instanceof Unreachable) || !takesKeys(found.node) || found.node.disabled) throw error;
      // The choice may be drawn over the field. A field that is kept out of sight is reached by the focus.
      const face = await found.probe.call('faceOf', found.id);
      if (face) this.#opener = { ...this.#opener, id: face };
      if (face) await clickOn(context, this.#opener);
    });
    this.#isPressed = true;
    const shown = await this.#awaitOption();
    if (shown || !hadList || (await found.probe.call('listState', found.id)) !== 'closed') return shown;
    // It was open, and the press has closed it.
    await clickOn(context, this.#opener);
    return this.#awaitOption();
  }

  /** What was pressed may be a tab or a value, behind which the real select is. */
  async #chooseInRevealed(): Promise<boolean> {
    const { context } = this;
    const [node, other] = this.#parts.filter(({ options }) => options?.some((it) => isSpeltAs(it, this.words)));
    const list = node && !other ? locate(context, node) : undefined;
    if (!list || (await list.probe.call('choose', list.id, context.query.unmask(this.words), true)).status !== 'chosen')
      return false;
    tellMatch(context, described(list.node));
    context.aimAt(list);
    return true;
  }

  /** Searches, scrolls, and only then settles for a longer label or a new option. */
  async #seek(): Promise<Found | undefined> {
    const offered = optionsIn(this.context, this.words).slice(1);
    const isListed = (words: string): boolean =>
      [...this.#seen].some(
        (label) => isShortFor(words, label) || isTitle(words, [label]) || isLooselyFor(words, label),
      );
    if (offered[0]) {
      this.#wanted = offered.find(isListed) ?? offered[0];
      const listed = await this.#look();
      if (listed) return listed;
    }
    const isLong = this.#options.length > 0;
    const box = holdsMask(this.#wanted) ? undefined : await this.#searchBox();
    const option = (box && (await this.#searchFor(this.#wanted, box))) ?? (await this.#leafThrough());
    if (option) return option;
    // Whatever a search shows holds its words, so they tell one option from the rest only in a list that is whole.
    const tests = this.#isExact ? [] : this.#search ? [isShortFor] : [isShortFor, isLooselyFor];
    const fitting = tests.map((test) => [...this.#seen].filter((label) => test(this.#wanted, label)));
    const longer = fitting.find(({ length }) => length > 0) ?? [];
    if (longer.length > 1) throw this.#several(longer);
    const label = longer[0] ?? (await this.#offerToCreate());
    if (label) {
      this.#wanted = label;
      const meant = (await this.#look()) ?? (await this.#leafThrough());
      if (meant) return meant;
    }
    if (!this.#search || !isLong) return undefined;
    // Some lists search their options' values, and not their labels.
    return (await this.#searchFor('', this.#search.box)) ?? this.#leafThrough();
  }

  /** An offer to create an option repeats whatever is typed, which no real option does. */
  async #offerToCreate(): Promise<string | undefined> {
    const [wanted, box] = [this.#wanted, this.#search?.box];
    const holdsWords = wordMatcher(wanted);
    // Beside an option that holds the words, a new one is more likely a slip.
    const [label, other] = [...this.#seen].filter((it) => holdsWords(it));
    const offer = this.#options.find((node) => labelOf(node) === label);
    if (!box || !label || other || !offer?.control || DENIAL.test(label.replace(wanted, ''))) return undefined;
    const seen = [...this.#seen];
    await this.#searchFor(`${wanted}q`, box);
    const repeats = this.#options.some(
      (node) => labelOf(node).replace(`${wanted}q`, () => wanted) === label && labelOf(node) !== label,
    );
    this.#seen.clear();
    for (const it of seen) this.#seen.add(it);
    if (repeats) await this.#searchFor(wanted, box);
    return repeats ? label : undefined;
  }

  async #pick(first: Found): Promise<void> {
    const { context, found } = this;
    // The list may still be sliding into place, or about to be drawn again.
    await settled(found, this.#search ? LIST_MS : GLANCE_MS, this.#search ? 'all' : 'brief');
    const option = (await this.#look()) ?? first;
    if (this.#wanted !== plain(this.words)) tellMatch(context, `option ${quoted(this.#wanted, 80)}`);
    if ((await option.probe.call('optionState', option.id))?.chosen) return;
    const before = context.tree();
    await clickOn(context, option);
    await this.#assertNoOther();
    if (isMarked(option.node) || option.node.selected || option.node.href) return;
    // Nothing but the outcome tells an option from other words that have appeared.
    const isIdle = await settled(option, ANSWER_MS, 'all');
    if (isIdle && (await atMost(ANSWER_MS, currentTree(context).catch(ifOutOfReach))) === before)
      throw new ActionFailure(
        `${described(found.node)} showed ${quoted(this.#wanted, 60)}, but a click on it changed nothing`,
      );
  }

  /** A dropdown that has gone from one of its options to another, and not to ours, has taken the click amiss. */
  async #assertNoOther(): Promise<void> {
    const { context, found } = this;
    await atMost(ANSWER_MS, currentTree(context).catch(ifOutOfReach));
    const now = context.query.holderOf(found.node.ref)?.node;
    const shown = now && !now.children ? plain(now.value ?? now.name ?? '') : '';
    const isOther = this.#seen.has(shown) && !folded(shown).includes(folded(this.#wanted));
    if (isOther && shown !== plain(found.node.value ?? found.node.name ?? ''))
      throw new ActionFailure(
        `${described(found.node)} has taken ${quoted(shown, 60)} for the option that was clicked`,
      );
  }

  /** Reads the list as it is now, and finds the option in it. */
  async #look(): Promise<Found | undefined> {
    const { context, found } = this;
    await currentTree(context);
    const [own = [], ...lists] = (await found.probe.call('listsOf', found.id)).map((ids) =>
      ids
        .flatMap((id) => context.query.nodeAt(found.probe.addressOf(id)) ?? [])
        .flatMap((node) => [...descendants(node)]),
    );
    const fresh = revealed(this.#before, context.tree());
    const listed = own
      .filter(({ role }) => role === 'listbox' || role === 'menu')
      .flatMap((list) => [...descendants(list)]);
    // A clickable element that opens a list inside itself may have the options in its name.
    const grown = own.filter(
      ({ ref, role, name }) => ref === found.node.ref && role === 'clickable' && name !== found.node.name,
    );
    const parts = new Set([...own.filter(isMarked), ...listed, ...lists.flat(), ...fresh]);
    this.#parts = [...[...parts].filter(({ ref }) => ref !== found.node.ref), ...grown];
    // In a list that marks its options, plain words are a heading or "No results".
    const marked = this.#parts.filter(isMarked);
    this.#marksOptions ||= marked.length > 0;
    const inMarked = new Set(marked.flatMap((node) => [...descendants(node)]));
    const mayBeOption = (node: TreeNode): boolean =>
      node.control
        ? !takesKeys(node) && node.role !== 'listbox'
        : !this.#marksOptions && node.name !== undefined && !node.children;
    this.#options = this.#parts.filter(
      (node) => (isMarked(node) || (!inMarked.has(node) && mayBeOption(node))) && labelOf(node),
    );
    return this.#match();
  }

  async #match(): Promise<Found | undefined> {
    const masked = this.context.query.mask(this.#wanted);
    const wanted = this.#options.some((node) => labelOf(node) === masked) ? masked : this.#wanted;
    const isSpelt = (lines: readonly string[]): boolean => !this.#isExact || lines.some((it) => isSpeltAs(it, wanted));
    const controls = this.#options.filter(({ control }) => control);
    // A short list with one listener is one node of the tree.
    const whole = controls.length === 1 && controls[0]?.role === 'clickable' ? controls[0] : undefined;
    const alike = this.#options.filter((node) => node === whole || folded(labelOf(node)).includes(folded(wanted)));
    const states = new Map(await Promise.all(alike.map(async (node) => [node, await this.#stateOf(node)] as const)));
    const items = (whole && states.get(whole)?.items.map((item) => this.context.query.mask(item))) || [];
    for (const label of items.length > 0 ? items : this.#options.map(labelOf)) this.#seen.add(label);
    if (whole && items.length > 0) {
      const [item, other] = items.filter((it) => isTitle(wanted, [it]) && isSpelt([it]));
      if (other) throw this.#several([item as string, other]);
      const list = item ? locate(this.context, whole) : undefined;
      return list && { ...list, words: item };
    }
    const fitOf = (node: TreeNode): number =>
      [
        labelOf(node) === wanted,
        isTitle(wanted, [labelOf(node)]),
        isTitle(wanted, states.get(node)?.lines ?? []),
      ].indexOf(true);
    let matches = alike.filter((node) => states.get(node)?.hasRoom && fitOf(node) >= 0);
    matches = matches.filter((node) => isSpelt([labelOf(node), ...(states.get(node)?.lines ?? [])]));
    // The words may also be echoed beside the list, or have been drawn again under it.
    matches = lowest(matches, (node) => (isMarked(node) ? 0 : node.control ? 1 : 2));
    matches = lowest(
      lowest(matches, (node) => -(states.get(node)?.layers ?? 0)),
      fitOf,
    );
    // A list of one option has that option's words.
    matches = matches.filter((node, _, all) => !all.some((it) => it !== node && [...descendants(node)].includes(it)));
    if (matches.length > 1) throw this.#several(matches.map(labelOf));
    return matches[0] && locate(this.context, matches[0]);
  }

  async #stateOf(node: TreeNode): Promise<OptionState | undefined> {
    const option = locate(this.context, node);
    return option?.probe.call('optionState', option.id);
  }

  async #awaitOption(): Promise<Found | undefined> {
    const deadline = Date.now() + LIST_MS;
    for (;;) {
      const isIdle = await settled(this.found, GLANCE_MS, 'all');
      const option = await this.#look();
      if (option || isIdle || Date.now() > deadline) return option;
    }
  }

  /** It has come with the list, or is an empty one to which the press has given the focus, as beside chips. */
  async #searchBox(): Promise<Found | undefined> {
    const { context, found } = this;
    const isBox = (it: TreeNode): boolean => takesKeys(it) && !it.readonly && !it.disabled && !it.input_type;
    const box = this.#parts.find(isBox);
    if (box) return locate(context, box);
    const [focused] = found.node.role === 'clickable' ? (await candidatesFor(context, 'css=:focus')).found : [];
    const isHandedOn = focused && isBox(focused.node) && !focused.node.value && focused.node.ref !== this.#focusBefore;
    return isHandedOn ? focused : found.node.readonly ? undefined : found;
  }

  async #searchFor(text: string, box: Found): Promise<Found | undefined> {
    return (await this.#write(box, text)) ? this.#awaitOption() : undefined;
  }

  /** False if the box turns out to take no text. */
  async #write(box: Found, text: string): Promise<boolean> {
    const { context } = this;
    const { kind, press } = await box.probe.call('approachField', box.id, true);
    // It has been pressed already, so one that still asks for a press is read-only.
    if (kind !== 'text' || press !== undefined) return false;
    // The value of a field of chips is its chips, and not the text in its box.
    const wasEmpty = await typeInto(context, box, { type: 'type', text });
    this.#search ??= { box, old: wasEmpty ? '' : (box.node.value ?? '') };
    return true;
  }

  async #undoSearch(): Promise<void> {
    if (this.#search) await this.#write(this.#search.box, this.#search.old);
  }

  /** A long list may draw only the options that are in view. */
  async #leafThrough(): Promise<Found | undefined> {
    for (let page = 0; page < MAX_PAGES; page++) {
      // Words that came elsewhere on the page may follow the list's own.
      const [last, middle] = [this.#options.at(-1), this.#options[this.#options.length >> 1]];
      const options = [last, this.#options.findLast(isMarked), middle].flatMap(
        (node) => (node && locate(this.context, node)) ?? [],
      );
      const known = this.#seen.size;
      let hasMoved = false;
      for (const at of options) hasMoved ||= await at.probe.call('scrollList', at.id, page === 0);
      if (!hasMoved && page > 0) break;
      if (!hasMoved) continue;
      await ifAnswered(ANSWER_MS, this.found.probe.call('frameDrawn'));
      const option = await this.#awaitOption();
      if (option || (page > 2 && this.#seen.size === known && this.#options.length === known)) return option;
    }
    return undefined;
  }

  /** After a choice, only a list that the page says is open is closed: another may have an Apply button. */
  async #close(hasFailed: boolean): Promise<void> {
    const { context, found } = this;
    if (!this.#isPressed) return;
    const stateNow = async (): Promise<'expanded' | 'floats' | 'shown' | 'closed'> => {
      if (!hasFailed && (await found.probe.call('listState', found.id)) !== 'expanded') return 'closed';
      await settled(found, CLOSE_MS, 'all');
      const state = await found.probe.call('listState', found.id);
      if (state === 'expanded') return state;
      if (!hasFailed || revealed(this.#before, await currentTree(context)).length === 0) return 'closed';
      return state === 'floats' ? state : 'shown';
    };
    const cancel = async (): Promise<unknown> =>
      (await found.probe.call('focus', found.id)) && pressKey(context, 'Escape');
    const press = (): Promise<unknown> => clickOn(context, this.#opener);
    const dismiss = (): Promise<unknown> => found.probe.call('dismiss', found.id);
    // Escape might close a dialog instead, and a second press on what opened no list would do its work twice.
    const lastly = context.query.latest?.modal ? [] : [cancel];
    // A tab says that it is expanded too, and has no list to take the key.
    const mayBeTab = found.node.role === 'link' || found.node.role === 'tab';
    const ways = {
      expanded: mayBeTab ? [dismiss, press, ...lastly] : [cancel, press, dismiss],
      floats: [dismiss, press, ...lastly],
      shown: [dismiss],
      closed: [],
    };
    for (const [index, way] of ways[await stateNow()].entries()) {
      if (index > 0 && (await stateNow()) === 'closed') return;
      await way().catch((error: unknown) => {
        if (!(error instanceof Unreachable)) throw error;
      });
    }
  }

  #several(labels: string[]): ActionFailure {
    const options = nearest(labels, this.#wanted);
    return new ActionFailure(
      `${described(this.found.node)} has several such options: ${options}; give more, or click it and then one`,
    );
  }

  #noOption(): ActionFailure {
    const field = described(this.found.node);
    if (this.#seen.size > 0)
      return new ActionFailure(
        `${field} has no option ${quoted(this.words, 60)}; it has ${nearest([...this.#seen], this.words)}`,
      );
    return new ActionFailure(
      this.#search
        ? `${field} showed no options for ${quoted(this.words, 60)}, so nothing was chosen: try other words, or type and submit a new one`
        : `${field} was clicked, and showed no options`,
    );
  }
}
