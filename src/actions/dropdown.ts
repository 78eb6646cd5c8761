import { distance } from 'fastest-levenshtein';
import { holdsMask } from '../../model/secrets/spellings.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { described } from '../../operators/wording/node.js';
import { within } from '../../sources/browser/deadline.js';
import { eachProbe, readFrame } from '../../sources/browser/tab-reading.js';
import { foundAt } from './by-ref.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { pressKey } from './keyboard.js';
import { clickOn, settled } from './pointer.js';
import { approach, takesKeys, typeInto } from './typing.js';

const OPTION_ROLES = new Set(['option', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'treeitem', 'radio']);
const MAX_OPTIONS_LISTED = 10;
/** For a list to open, or a search to be answered. */
const LIST_MS = 4000;
const GLANCE_MS = 100;
const CLOSE_MS = 400;
const MAX_PAGES = 40;
const ANSWER_MS = 1000;

const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();

function labelOf(node: TreeNode): string {
  return plain(node.name ?? [...descendants(node)].flatMap(({ name }) => name ?? []).join(' '));
}

/** The options for a failure's message. Of a long list, those that are nearest to what was asked for. */
export function nearest(options: readonly string[], wanted: string): string {
  const words = wanted.toLowerCase();
  const gap = (option: string): number =>
    distance(option.toLowerCase(), words) - (option.toLowerCase().includes(words) ? 1000 : 0);
  const ranked = options.length > MAX_OPTIONS_LISTED ? options.toSorted((a, b) => gap(a) - gap(b)) : options;
  const listed = ranked.slice(0, MAX_OPTIONS_LISTED).map((option) => quoted(option, 40));
  return listed.join(', ') + (options.length > listed.length ? ` and ${options.length - listed.length} more` : '');
}

/** A combobox, listbox or menu that the page has built: it is opened, searched if need be, and its option is clicked. */
export class Dropdown {
  readonly #wanted: string;
  /** What was on the page before it opened. */
  readonly #before: Set<string>;
  readonly #seen = new Set<string>();
  #marksOptions = false;
  #parts: TreeNode[] = [];
  #options: TreeNode[] = [];

  constructor(
    private readonly context: ActionContext,
    private readonly found: Found,
    wanted: string,
  ) {
    this.#wanted = plain(wanted);
    this.#before = new Set(Array.from(descendants(context.tree()), ({ ref }) => ref));
  }

  async choose(): Promise<void> {
    const { context, found } = this;
    let option = await this.#look();
    const wasOpen = this.#options.length > 0;
    if (!wasOpen) await clickOn(context, { ...found, words: undefined });
    let search: Found | undefined;
    try {
      if (!wasOpen) option = await this.#awaitOption();
      search = option || holdsMask(this.#wanted) ? undefined : this.#searchBox();
      if (search) {
        await this.#write(search, this.#wanted);
        option = await this.#awaitOption();
      }
      option ??= await this.#leafThrough();
      if (!option) throw this.#noOption();
      // The list may still be sliding into place, or about to be drawn again.
      await settled(found, search ? LIST_MS : GLANCE_MS, search ? 'all' : 'brief');
      option = (await this.#look()) ?? option;
      if (!(await option.probe.call('optionState', option.id))?.chosen) await clickOn(context, option);
    } catch (error) {
      if (search) await within(LIST_MS, this.#write(search, search.node.value ?? ''));
      if (!wasOpen) await within(LIST_MS, this.#close());
      throw error;
    }
    // A list of several choices stays open, and may apply them only as it closes. A link has left the page.
    if (!wasOpen) await within(LIST_MS, this.#close());
  }

  /** Reads the list as it is now, and finds the option in it. */
  async #look(): Promise<Found | undefined> {
    const { context, found } = this;
    await eachProbe(context.tab, (probe) => readFrame(probe, probe.since));
    const lists = await found.probe.call('listsOf', found.id);
    const tree = context.tree();
    const own = lists.flatMap((id) => context.query.nodeAt(found.probe.addressOf(id)) ?? []);
    const inside = [...new Set(own.flatMap((node) => [...descendants(node)]))];
    const fresh = [...descendants(tree)].filter(({ ref }) => !this.#before.has(ref));
    this.#parts = [...new Set([...inside, ...fresh])].filter(({ ref }) => ref !== found.node.ref);
    const marked = (nodes: TreeNode[]) => nodes.filter((node) => OPTION_ROLES.has(node.role) && node !== found.node);
    const listed = inside
      .filter(({ role }) => role === 'listbox' || role === 'menu')
      .flatMap((list) => [...descendants(list)]);
    const unmarked = [...new Set([...listed, ...fresh])].filter(
      (node) => (node.control || node.role === 'text') && !takesKeys(node),
    );
    const options = [marked(inside), marked(fresh)].find((nodes) => nodes.length > 0);
    // In a list that marks its options, what is not marked is a heading or "No results".
    this.#marksOptions ||= options !== undefined;
    const candidates = options ?? (this.#marksOptions ? [] : unmarked);
    this.#options = candidates.filter((node) => node.ref !== found.node.ref && labelOf(node));
    for (const option of this.#options) this.#seen.add(labelOf(option));
    return this.#match();
  }

  async #match(): Promise<Found | undefined> {
    const masked = this.context.query.mask(this.#wanted);
    const wanted = this.#options.some((node) => labelOf(node) === masked) ? masked : this.#wanted;
    const lower = wanted.toLowerCase();
    const alike = this.#options.filter((node) => labelOf(node).toLowerCase().includes(lower));
    let matches = alike.filter((node) => labelOf(node) === wanted);
    if (matches.length === 0) matches = alike.filter((node) => labelOf(node).toLowerCase() === lower);
    if (matches.length === 0) {
      const states = await Promise.all(alike.map((node) => this.#stateOf(node)));
      matches = alike.filter((_, at) => states[at]?.label.toLowerCase() === lower);
    }
    // The words that were searched for may be echoed beside the list.
    if (matches.some(({ control }) => control)) matches = matches.filter(({ control }) => control);
    if (matches.length > 1)
      throw new ActionFailure(`${described(this.found.node)} has several such options: click it, then one of them`);
    return matches[0] && this.#locate(matches[0]);
  }

  #stateOf(node: TreeNode) {
    const option = this.#locate(node);
    return option?.probe.call('optionState', option.id);
  }

  #locate({ ref }: TreeNode): Found | undefined {
    const holder = this.context.query.holderOf(ref);
    return holder && foundAt(this.context, holder);
  }

  async #awaitOption(): Promise<Found | undefined> {
    const deadline = Date.now() + LIST_MS;
    for (;;) {
      const isIdle = await settled(this.found, GLANCE_MS, 'all');
      const option = await this.#look();
      if (option || isIdle || Date.now() > deadline) return option;
    }
  }

  #searchBox(): Found | undefined {
    const { node } = this.found;
    const isOpenToText = (it: TreeNode): boolean => takesKeys(it) && !it.readonly && !it.disabled;
    const box = this.#parts.find(isOpenToText);
    return box ? this.#locate(box) : node.readonly ? undefined : this.found;
  }

  /** Does nothing if the box turns out to take no text. */
  async #write(box: Found, text: string): Promise<void> {
    const { context } = this;
    // It has been pressed already, and another press might close the list.
    const kind = await approach(context, box, { type: 'type', at_caret: true });
    if (kind === 'text') await typeInto(context, box, { type: 'type', text });
  }

  /** A long list may draw only the options that are in view. */
  async #leafThrough(): Promise<Found | undefined> {
    for (let page = 0; page < MAX_PAGES; page++) {
      const last = this.#options.at(-1);
      const at = last && this.#locate(last);
      const [known, hasMoved] = [this.#seen.size, await at?.probe.call('scrollList', at.id, page === 0)];
      if (!hasMoved && page > 0) break;
      if (!hasMoved) continue;
      await within(ANSWER_MS, this.found.probe.call('frameDrawn'));
      const option = await this.#awaitOption();
      if (option || (page > 2 && this.#seen.size === known && this.#options.length === known)) return option;
    }
    return undefined;
  }

  async #close(): Promise<void> {
    const { context, found } = this;
    const isOpen = async (): Promise<boolean> => {
      await settled(found, CLOSE_MS, 'all');
      return found.probe.call('isExpanded', found.id);
    };
    const ways = [
      // Anywhere else, Escape might close a dialog.
      async () => (await found.probe.call('focus', found.id)) && pressKey(context, 'Escape'),
      () => clickOn(context, { ...found, words: undefined }),
      () => found.probe.call('dismiss', found.id),
    ];
    for (const way of ways) {
      if (!(await found.probe.call('isExpanded', found.id)) || !(await isOpen())) return;
      await way();
    }
  }

  #noOption(): ActionFailure {
    const field = described(this.found.node);
    if (this.#seen.size === 0) return new ActionFailure(`${field} showed no options`);
    return new ActionFailure(
      `${field} has no option ${quoted(this.#wanted, 60)}; it has ${nearest([...this.#seen], this.#wanted)}`,
    );
  }
}
