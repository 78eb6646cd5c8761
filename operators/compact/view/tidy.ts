import { descendants, foldTree, type TreeNode } from '../../../model/tree.js';
import { states } from '../../wording/node.js';
import { isPlain, isText } from '../../wording/roles.js';
import { measure } from './measure.js';

/** A page has one of each, so a label tells it from nothing. */
const SOLE_LANDMARKS = new Set(['main', 'banner', 'contentinfo']);

/** Where a link leads, unless it is a button that a script works. */
export function destinationOf({ role, href }: TreeNode): string | undefined {
  return role === 'link' && href && !/^(#|javascript:)|#$/.test(href) ? href : undefined;
}

/** A link that reads "5 minutes ago" is often named by the full date, which a look at it gives. */
function showsOnlyAnAge({ role, children }: TreeNode): boolean {
  return role === 'link' && children?.length === 1 && children[0]?.datetime !== undefined;
}

/** The node without the fields that go without saying. */
export function withoutDefaults(node: TreeNode): TreeNode {
  if (showsOnlyAnAge(node)) return { ...node, name: node.children?.[0]?.name };
  if (SOLE_LANDMARKS.has(node.role) && node.name && node.children) return { ...node, name: undefined };
  return node.role === 'combobox' && node.expanded === false ? { ...node, expanded: undefined } : node;
}

const hasTextOutsideControls = foldTree<boolean>(
  (node, children) => Boolean(node.name) || children.some((has, at) => has && !node.children?.[at]?.control),
);

/** On a line, it adds nothing to its content. */
export function isMereHolder(node: TreeNode): boolean {
  if (!node.children) return false;
  if (['group', 'listitem', 'paragraph', 'form'].includes(node.role)) return isPlain(node);
  // A listener around a button or two is there for their clicks.
  const isBare = node.role === 'clickable' && !hasTextOutsideControls(node) && states(node) === '';
  return isBare && measure(node).controls > 1 && measure(node).nodes <= 4 && node.children.every(isPressable);
}

const isPressable = ({ role }: TreeNode): boolean => role === 'button' || role === 'link';
const isStillImage = (node: TreeNode): boolean =>
  node.role === 'img' && !node.control && !node.children && states(node) === '';

/** What a node holds, as it is said on one line: with no holders, and without what repeats its neighbour. */
export function itemsOf(node: TreeNode): TreeNode[] {
  const items: TreeNode[] = [];
  if (showsOnlyAnAge(node)) return items;
  const stack = node.children?.toReversed() ?? [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (isMereHolder(next)) for (const child of next.children?.toReversed() ?? []) stack.push(child);
    else items.push(next);
  }
  if (node.control && node.name && items.length === 1 && items.every(isStillImage)) return [];
  const isSaidElsewhere = (image: TreeNode): boolean =>
    Boolean(image.name) && [...descendants(node)].some(({ role, name }) => name === image.name && role !== 'img');
  const isPermalink = ({ role, name, children, href }: TreeNode): boolean =>
    node.role === 'heading' && role === 'link' && !name && !children && /^#./.test(href ?? '') && items.some(isText);
  return items.filter(
    (item, at) =>
      !(isStillImage(item) && isSaidElsewhere(item)) &&
      !isPermalink(item) &&
      !isLabelOf(item, items[at + 1]) &&
      !isLabelOf(item, items[at - 1]) &&
      !isSameLink(item, items[at - 1]),
  );
}

/** A text that only says the name of the control beside it. */
export function isLabelOf(text: TreeNode, next: TreeNode | undefined): boolean {
  const isField = next?.control && !isPressable(next);
  return isText(text) && Boolean(isField) && text.name === next?.name && states(text) === '';
}

function isSameLink(link: TreeNode, other: TreeNode | undefined): boolean {
  if (!other || link.children || !destinationOf(link)) return false;
  return link.name === other.name && link.href === other.href && states(link) === states(other);
}
