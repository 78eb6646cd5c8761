// The one resolver of targets. It needs only a state, so a live page and a saved one give the same answer.
import { isDialog } from '../node-kinds.js';
import { groupBy } from '../sequence.js';
import { descendants, type TreeNode } from '../tree.js';
import { choicesIn, descriptionsOffered } from './choices.js';
import { guessesFor, isDestructive, needsMoreWords, SAVES } from './guess.js';
import { controlAfter, fieldBeside, inputAfter, isField } from './labels.js';
import { contentOf, FITS, type Fit, hasRole, innermost, lowest, type Match, nameMatcher } from './names.js';
import { PlacedTree } from './placed-tree.js';
import { Preferences, type TargetPage } from './preferences.js';
import { rewordingsOf } from './reworded.js';
import { anchorsOf, inColumn, nearestTo, surroundingOf } from './scope.js';
import { holdsData } from './strict.js';
import { type Description, ROLE_KIN, type Target, type Term } from './syntax.js';
import { wordMatcher } from './words.js';

export type { TargetPage };

/** Which controls an action is meant for. */
export interface Suits {
  (node: TreeNode): boolean;
  /** Among equals, a list that has this option is meant. */
  option?: string;
}

export interface Resolution {
  /** More than one means that the target is ambiguous. */
  nodes: TreeNode[];
  /** The reading that found them. */
  reading?: Description;
  /** False if only some of a name or a scope matched, or if a preference chose among several. */
  isExact: boolean;
  /** A preference chose among several, or among alternatives. */
  hasRivals?: boolean;
}

interface Equals {
  equals: TreeNode[];
  isExact: boolean;
}

const NONE: Resolution = { nodes: [], isExact: false };

/** From best to worst. Plain text may be a control that shows no sign of it, so its whole name beats part of another. */
const RANKS = [
  ...FITS.map((fit) => `suited ${fit}`),
  ...['control exact', 'control folded', 'control decorated', 'control aside', 'control label'],
  ...['plain exact', 'plain folded'],
  ...['control part', 'control part of label', 'plain decorated', 'plain label', 'plain part', 'plain part of label'],
  // Where a label beside a control matches, so do the label's own words, and a click is meant for those.
  ...['control beside', 'plain beside', 'control part beside', 'plain part beside'],
  ...['control value', 'control role', 'plain role'],
];
const WHOLE = new Set<Fit>(['exact', 'folded', 'label', 'value', 'role']);
const KINDS = ['suited', 'control', 'plain'];

const kindOf = ({ node }: Match, suits?: Suits): string =>
  !node.control ? 'plain' : suits?.(node) ? 'suited' : 'control';

/** A selector matches nothing here, since only a browser can run it. */
export function resolveTarget(target: Target, page: TargetPage, suits?: Suits): Resolution {
  return new Resolver(page).resolve(target, suits);
}

/** For several targets on one page. */
export class Resolver {
  readonly tree: PlacedTree;
  readonly nodes: TreeNode[];
  readonly #prefers: Preferences;
  readonly #anchors = new WeakMap<Term, Match[]>();

  constructor(private readonly page: TargetPage) {
    this.tree = new PlacedTree(page.tree, page.layout);
    this.nodes = [...descendants(page.tree)];
    this.#prefers = new Preferences(page, this.tree);
  }

  resolve(target: Target, suits?: Suits): Resolution {
    if (target.kind === 'ref') return { nodes: this.tree.all([target.ref]), isExact: true };
    if (target.kind === 'focused') return this.#focused(suits);
    if (target.kind !== 'words') return NONE;
    const { readings, mayGuess } = target;
    const offered = descriptionsOffered(readings);
    const found = this.#named(readings, suits) ?? this.#chosen(offered, suits);
    if (!mayGuess || found?.nodes.some((node) => !this.isBlocked(node))) return found ?? NONE;
    // With no quotes "in" may be a word of the name, so part of a name was not enough before.
    const scoped = readings.filter(({ isWhole, scopes, name = '' }) => isWhole && scopes && name.includes(' '));
    const partly = this.#named(
      scoped.map((it) => ({ ...it, isWhole: false })),
      suits,
    );
    return partly ?? this.#guess([...readings, ...offered], suits) ?? NONE;
  }

  /** A dialog that has left the focus on its button is typed into all the same, if it has one field. */
  #focused(suits?: Suits): Resolution {
    const focused = this.tree.get(this.page.focused_ref);
    const isAstray =
      suits && this.page.modal?.refs.length && (!focused || (this.isBlocked(focused) && !isField(focused)));
    const [only, other] = isAstray ? this.reachable.filter((it) => isField(it) && suits(it)) : [];
    return only && !other ? { nodes: [only], isExact: false } : { nodes: focused ? [focused] : [], isExact: true };
  }

  #named(readings: readonly Description[], suits?: Suits): Resolution | undefined {
    const loose = readings.filter(
      ({ ref, role, name = '', isBare }) => !ref && ROLE_KIN.has(role ?? (isBare ? name : '')),
    );
    for (const [at, reading] of [...readings, ...loose].entries()) {
      const isLoose = at >= readings.length;
      const { equals, isExact } = this.equalsFor(reading, suits, isLoose);
      const nodes = this.#prefers.among(equals, suits?.option, holdsData(reading));
      const hasRivals = nodes.length < equals.length;
      if (nodes.length > 0) return { nodes, reading, isExact: isExact && !isLoose && !hasRivals, hasRivals };
    }
    return undefined;
  }

  /** Of several names, one that can be worked, in the form at hand, and whole; and of those the first. */
  #chosen(offered: readonly Description[], suits?: Suits): Resolution | undefined {
    const all = offered.flatMap((reading) => this.#matches(reading, suits).map((it) => ({ ...it, reading })));
    const inForm = this.#prefers.inFilledForm(suits ? [] : all.map(({ node }) => node));
    const scores: ((it: (typeof all)[number]) => number)[] = [
      ({ node }) => Number(this.isBlocked(node)),
      (it) => (it.fit.endsWith('beside') && !suits ? KINDS.length : KINDS.indexOf(kindOf(it, suits))),
      (it) => rankByForm(it, inForm),
      ({ fit }) => Number(fit.startsWith('part')),
      ({ reading }) => offered.indexOf(reading),
    ];
    const best = scores.reduce(lowest, all);
    const reading = best[0]?.reading;
    const nodes = reading && this.#prefers.among(this.#best(best, reading, suits).equals, suits?.option, false);
    return nodes && { nodes, reading, isExact: false, hasRivals: true };
  }

  /** A scope is never guessed at, and must be named whole. */
  #guess(readings: readonly Description[], suits?: Suits): Resolution | undefined {
    for (const guess of [guessesFor, rewordingsOf]) {
      for (const { ref, role, name, by, scopes = [] } of readings) {
        if (ref || by || !name || scopes.some((it) => this.anchorsOf(it).some(({ fit }) => !WHOLE.has(fit)))) continue;
        const nodes = this.reachable.filter((it) => !role || hasRole(it, role, true));
        const guesses = guess(name, nodes, this.tree, suits).map((node): Match => ({ node, fit: 'part' }));
        const [only, other] = this.#inScopes(guesses, { scopes }, suits);
        if (only && !other) return { nodes: [only.node], reading: { scopes }, isExact: false };
      }
    }
    return undefined;
  }

  /** The nodes that fit a description best, before any preference among them. */
  equalsFor(description: Description, suits?: Suits, isLoose = false): Equals {
    return this.#best(this.#matches(description, suits, isLoose), description, suits);
  }

  #matches(description: Description, suits?: Suits, isLoose = false): Match[] {
    const fitOf = nameMatcher(description, this.tree, isLoose);
    const all = this.nodes.flatMap((node): Match[] => {
      const fit = fitOf(node);
      return fit ? [{ node, fit }] : [];
    });
    const isTooLittle = ({ node, fit }: Match): boolean =>
      fit === 'part' && !description.ref && needsMoreWords(node, description, this.tree, suits !== undefined);
    const within = (some: Match[]): Match[] => this.#inScopes(some, description, suits);
    const matches = within(all.filter((it) => !isTooLittle(it)));
    // A checkbox that these words would not toggle still casts doubt on a button that has them too.
    const hasDoubt = matches.some(({ node, fit }) => fit === 'part' && node.role === 'button');
    return hasDoubt
      ? [...matches, ...within(all.filter((it) => it.node.checked !== undefined && isTooLittle(it)))]
      : matches;
  }

  #inScopes(all: Match[], { ref, role, name, scopes = [] }: Description, suits?: Suits): Match[] {
    let matches = inColumn(all, scopes[0], this.tree);
    for (const [at, scope] of [...scopes.entries()].reverse()) {
      if (scope.role === 'column' || matches.length === 0) continue;
      const anchors = inColumn(this.anchorsOf(scope), scopes[at + 1], this.tree);
      // A box that only borrows the words of its row must not crowd the control that has them out of a scope.
      const kinds = groupBy(matches, (it) => {
        const kind = kindOf(it, suits);
        const isInput = isField(it.node) || it.node.checked !== undefined;
        return kind !== 'suited' && isInput && it.fit.endsWith('beside') ? 'borrowing' : kind;
      });
      const within = (some: Match[]): Match[] => nearestTo(anchors, some, this.tree, Boolean(scope.ref ?? scope.role));
      const named = ref ? matches.filter(({ node }) => this.#standsBy(node, scope)) : [];
      // `link in "Ada"` is Ada's own, rather than the Remove beside it.
      const isByRole = ({ fit }: Match): boolean => fit === 'role' || (!ref && !!role && name === undefined);
      const own = matches.filter((it) => isByRole(it) && anchors.some(({ node }) => node === it.node));
      const orOwn = (it: Match): Match[] => (own[0] && isByRole(it) && isDestructive(it.node.name ?? '') ? own : [it]);
      matches = [...new Set([...named, ...[...kinds.values()].flatMap(within).flatMap(orOwn)])];
    }
    return matches;
  }

  #best(all: readonly Match[], description: Description, suits?: Suits): Equals {
    const rankOf = (it: Match): number => RANKS.indexOf(`${kindOf(it, suits)} ${it.fit}`);
    // What is behind a modal cannot be worked, however well it is named.
    const onTop = all.filter(({ node }) => this.#prefers.isInModal(node));
    const workable = onTop.filter(({ node }) => [...this.tree.lineage(node)].some(({ control }) => control));
    // A title gives way to a control with its words, but a label does not to the control beside it.
    const matches =
      workable.length === 0 ? all : workable.every(({ fit }) => fit.endsWith('beside')) ? onTop : workable;
    let ranked = lowest(matches, rankOf);
    // A count or a shortcut on an item of the open menu, or of what has just unfolded, does not make it the lesser.
    const isLike = (it: Match): boolean => ranked.every((best) => kindOf(best, suits) === kindOf(it, suits));
    const decorated = matches.filter((it) => it.fit === 'decorated' && isLike(it));
    const nodesOf = (some: Match[]): TreeNode[] => some.map(({ node }) => node);
    // Several that have the very words are a doubt, which something new may settle. A single one is not.
    const unfolded =
      ranked.length > 1 && decorated[0] ? this.#prefers.revealed(nodesOf([...ranked, ...decorated])) : [];
    const isAtHand = ({ node }: Match): boolean => this.#prefers.isInPopup(node) || unfolded.includes(node);
    if (decorated.some(isAtHand) && !ranked.some(isAtHand)) ranked = decorated.filter(isAtHand);
    const best = innermost(ranked, this.tree);
    // Words that are only text stand for their field, though a description parts the two.
    const fieldOr = ({ node, fit }: Match): TreeNode => {
      if (!suits || description.ref || fit.startsWith('part')) return node;
      const fields = [controlAfter, fieldBeside, inputAfter].map((tied) => tied(node, this.tree));
      return fields.find((field) => field && suits(field)) ?? node;
    };
    const equals = [...new Set(best.map(fieldOr))];
    const isExact = (): boolean =>
      [...best, ...(description.scopes ?? []).flatMap((it) => this.anchorsOf(it))].every(({ fit }) => WHOLE.has(fit)) &&
      equals.every((node) => best.some((it) => it.node === node));
    return { equals, isExact: description.ref !== undefined || (equals.length > 0 && isExact()) };
  }

  anchorsOf(scope: Term): Match[] {
    const known = this.#anchors.get(scope);
    if (known) return known;
    const isAnyDialog = scope.role === 'dialog' && scope.name === undefined && !scope.ref;
    const modal = isAnyDialog ? this.#dialogs() : [];
    let anchors =
      modal.length > 0 ? modal.map((node): Match => ({ node, fit: 'exact' })) : anchorsOf(scope, this.nodes, this.tree);
    for (const name of scope.needs || scope.ref ? [] : choicesIn(scope.name ?? ''))
      if (anchors.length === 0)
        anchors = anchorsOf({ ...scope, name }, this.nodes, this.tree).map(({ node }) => ({ node, fit: 'part' }));
    this.#anchors.set(scope, anchors);
    return anchors;
  }

  /** Many a dialog has no role and blocks nothing. It is then what the last click has brought. */
  #dialogs(): TreeNode[] {
    const { modal, last, tree } = this.page;
    if (modal?.refs.length) return this.tree.all(modal.refs);
    if (last?.type !== 'click' || last.before?.ref !== tree.ref || this.nodes.some(isDialog)) return [];
    const old = new Set(Array.from(descendants(last.before), ({ ref }) => ref));
    const [only, other] = this.nodes.filter(
      (it) => it.children && !old.has(it.ref) && old.has(this.tree.parentOf(it)?.ref ?? ''),
    );
    return only && !other ? [only] : [];
  }

  /** Beside a ref a scope is only a check, which the words around the node pass even where they bound no scope. */
  #standsBy(node: TreeNode, { name }: Term): boolean {
    const around = surroundingOf(node, this.tree);
    return name !== undefined && around !== undefined && wordMatcher(name)(contentOf(around)) !== undefined;
  }

  /** The nodes that can be worked: those of the modal, while there is one. */
  get reachable(): TreeNode[] {
    const modal = this.tree.all(this.page.modal?.refs);
    return modal.length > 0 ? modal.flatMap((root) => [...descendants(root)]) : this.nodes;
  }

  /** It is behind a modal. */
  isBlocked(node: TreeNode): boolean {
    return Boolean(this.page.modal?.refs.length) && !this.#prefers.isInModal(node);
  }
}

/** A page's Save may stand apart from the form that was filled in, and comes before a longer name there. */
function rankByForm({ node, fit }: Match, inForm: readonly TreeNode[]): number {
  if (inForm.length === 0) return 0;
  if (inForm.includes(node)) return fit.startsWith('part') ? 2 : 0;
  return SAVES.test(node.name ?? '') ? 1 : 3;
}
