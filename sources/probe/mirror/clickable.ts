// Elements that are controls only by their listeners or their cursor.
import type { NodeFields } from '../../../model/tree.js';
import { fieldsOf } from '../read/fields.js';
import { iconName } from '../read/icon.js';
import { oneLine } from '../read/text.js';
import { notableNodes, wordsOf } from './lines.js';
import { type SemanticNode, type Shade, semanticNode, totalsOf } from './shade.js';

/** An element with a listener and more than this in it is listening for its descendants. */
const LARGEST_CLICKABLE = { weight: 30, controls: 3 };
const LONGEST_NAME = 200;
const MOST_ITEMS = 200;
const ITEM_ROLES = new Set(['listitem', 'row']);

export function isOneThing(children: SemanticNode[]): boolean {
  const { weight, controls } = totalsOf(children);
  const wrapsControl = children.length === 1 && children[0]?.fields.control;
  return !wrapsControl && weight <= LARGEST_CLICKABLE.weight && controls <= LARGEST_CLICKABLE.controls;
}

export function clickableNode(shade: Shade, children: SemanticNode[], inline: boolean): SemanticNode {
  const { element } = shade;
  const fields: NodeFields = { ...fieldsOf(element, 'clickable'), control: true };
  const words = oneLine(wordsOf(children));
  const plain = children.every(({ controls }) => controls === 0) && words.length <= LONGEST_NAME;
  if (!plain) return semanticNode(shade.id, shade, inline ? { ...fields, inline } : fields, children);
  const name = words || fields.name || oneLine(element.getAttribute('title') ?? '') || iconName(element);
  return semanticNode(shade.id, shade, name ? { ...fields, name } : fields, notableNodes(children));
}

/** For an element with a listener: its children as controls, if they are a list of like things that it listens for. */
export function delegatedItems(shade: Shade, children: SemanticNode[]): SemanticNode[] | undefined {
  const items = shade.children.filter(({ pieces }) => pieces.length > 0);
  const [first] = items;
  if (!first || items.length > MOST_ITEMS || items.length !== children.length) return undefined;
  const isList = children.every(({ fields }) => ITEM_ROLES.has(fields.role));
  const isLikeFirst = ({ element }: Shade): boolean =>
    element.localName === first.element.localName && element.classList[0] === first.element.classList[0];
  // A card's own lines can be alike too, but then it is the card that has the pointer cursor.
  if (!isList && (items.length < 3 || !items.every(isLikeFirst) || shade.reading?.heritage.pointer)) return undefined;
  return children.map((node, index) => {
    if (node.controls > 0 || node.weight > LARGEST_CLICKABLE.weight) return node;
    if (isList) return semanticNode(node.id, node.owner, { ...node.fields, control: true }, node.children);
    const item = items[index] as Shade;
    item.nodeId = item.id;
    return clickableNode(item, node.id === item.id ? node.children : [node], false);
  });
}
