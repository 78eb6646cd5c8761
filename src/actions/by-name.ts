import { descendants, type TreeNode } from '../../model/tree.js';
import { roleWord } from '../../operators/wording/node.js';

export type Suits = (node: TreeNode) => boolean;

/** `button "Save"`, and whatever value and states were printed after it. */
const AS_PRINTED = /^(?:([a-z]+\d?) )?"(.*)"$/s;
const WITH_STATES = /^(?:([a-z]+\d?) ?=?)?"((?:[^"\\]|\\.)*)"(?:[= ].*)?$/s;

const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();

/**
 * The best matches for a name: exact before partial, and controls that suit the action before other controls, before
 * plain text. More than one means that the name is ambiguous.
 */
export function matchName(roots: readonly TreeNode[], target: string, suits: Suits): TreeNode[] {
  const all = roots.flatMap((root) => [...descendants(root)]);
  const nodes = all.filter((node) => labelsOf(node).length > 0);
  const direct = bestMatches(nodes, plain(target), suits);
  if (direct.length > 0) return direct;
  for (const pattern of [AS_PRINTED, WITH_STATES]) {
    const [, role, printed] = pattern.exec(target.trim()) ?? [];
    if (printed === undefined) continue;
    const name = plain(printed.replace(/\\n/g, ' ').replace(/\\(.)/g, '$1'));
    const matches = bestMatches(
      nodes.filter((node) => role === undefined || hasRole(node, role)),
      name,
      suits,
    );
    if (matches.length > 0) return matches;
  }
  // A control may be printed with no name, or be known by its value.
  const words = plain(target).replace(/^"(.*)"$/, '$1');
  return all.filter((node) => node.control && words && (node.value === words || (!node.name && hasRole(node, words))));
}

const hasRole = (node: TreeNode, word: string): boolean => node.role === word || roleWord(node) === word;

function labelsOf({ name, placeholder, value, control }: TreeNode): string[] {
  const own = name ?? (control ? value : undefined);
  return placeholder === undefined ? (own === undefined ? [] : [own]) : [own ?? '', placeholder];
}

/** An ellipsis in a printed name stands for any words. */
function holds(label: string, name: string): boolean {
  let from = 0;
  return name.split('…').every((piece) => {
    const at = label.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

function bestMatches(nodes: TreeNode[], name: string, suits: Suits): TreeNode[] {
  const lower = name.replace(/…$/, '').toLowerCase();
  if (!lower) return [];
  const partial = nodes.filter((node) => labelsOf(node).some((label) => holds(plain(label).toLowerCase(), lower)));
  const exact = partial.filter((node) => labelsOf(node).some((label) => plain(label) === name));
  const anyCase = partial.filter((node) => labelsOf(node).some((label) => plain(label).toLowerCase() === lower));
  const isControl: Suits = ({ control }) => control === true;
  const suited: Suits = (node) => isControl(node) && suits(node);
  // Typing into "Email" means the field "Email address", and not the heading "Email".
  const isPicky = partial.some((node) => !suits(node));
  const tiers = [
    exact.filter(suited),
    anyCase.filter(suited),
    isPicky ? partial.filter(suited) : [],
    exact.filter(isControl),
    exact,
    anyCase,
    partial.filter(isControl),
    partial,
  ];
  return innermost(tiers.find((tier) => tier.length > 0) ?? []);
}

/** A wrapper that has the name of the one thing in it is no second candidate. */
function innermost(nodes: TreeNode[]): TreeNode[] {
  const all = new Set(nodes);
  return nodes.filter(
    (node) => !node.children || ![...descendants(node)].some((inner) => inner !== node && all.has(inner)),
  );
}
