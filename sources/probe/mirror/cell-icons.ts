// A cell or a choice that shows only icons, or only icons and figures, says what it has to say with them.
import { iconName } from '../read/icon.js';
import { pseudoStyle } from '../read/pseudo.js';
import { boxOf } from '../read/reach.js';
import { ICON_SIZE } from '../read/role.js';
import { oneLine } from '../read/text.js';
import { type ElementRecord, type SemanticNode, semanticNode } from './element-record.js';
import { wordsOf } from './lines.js';

const MAX_ELEMENTS = 60;
/** A few words that an icon stands in for. More would be hidden text. */
const ICON_WORDS = /^\p{L}{1,14}(?: \p{L}{1,14}){0,2}$/u;

/** The content with a text for each run of like icons, such as `star icon ×4`, unless it has words or controls. */
export function withIconsNamed(record: ElementRecord, content: SemanticNode[]): SemanticNode[] {
  const mayHaveIcons = record.size > 1 || record.reading?.hasPseudo;
  if (!mayHaveIcons || record.size > MAX_ELEMENTS) return content;
  if (content.some(({ fields }) => fields.role !== 'text' && fields.role !== 'group')) return content;
  if (content.some(({ controls }) => controls > 0) || /\p{L}/u.test(wordsOf(content))) return content;
  const runs: { icon: ElementRecord; name: string; count: number }[] = [];
  for (const icon of iconsIn(record)) {
    // Beside a figure, an icon of no name is an ornament.
    const name = nameOf(icon) || (content.length === 0 ? 'icon' : '');
    const last = runs.at(-1);
    if (last?.name === name) last.count++;
    else if (name) runs.push({ icon, name, count: 1 });
  }
  if (runs.length === 0) return content;
  const icons = runs.map(({ icon, name, count }) =>
    semanticNode(`${icon.id}-icon`, icon, { role: 'text', name: count > 1 ? `${name} ×${count}` : name }),
  );
  return [...icons, ...content.flatMap(textsIn)].sort(inPageOrder);
}

const textsIn = (node: SemanticNode): SemanticNode[] => (node.children[0] ? node.children.flatMap(textsIn) : [node]);

function inPageOrder(a: SemanticNode, b: SemanticNode): number {
  const [one, other] = [a.texts?.[0] ?? a.owner.element, b.texts?.[0] ?? b.owner.element];
  return one === other ? 0 : one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

function iconsIn(record: ElementRecord): ElementRecord[] {
  if (!record.reading || record.reading.inherited.invisible) return [];
  return drawsIcon(record) ? [record] : record.children.flatMap(iconsIn);
}

function drawsIcon({ element, reading, shown }: ElementRecord): boolean {
  const isDrawn = ({ backgroundImage, maskImage }: CSSStyleDeclaration): boolean =>
    `${backgroundImage}${maskImage}`.includes('url(');
  const generated = reading?.hasPseudo ? (['::before', '::after'] as const).map((it) => pseudoStyle(element, it)) : [];
  // The words that an icon stands in for may be hidden, and the icon shown.
  if (generated.some((it) => it?.visibility === 'visible' && (isDrawn(it) || /\p{Co}/u.test(it.content)))) return true;
  const { width, height } = boxOf(element);
  if (!shown || Math.min(width, height) < 2 || Math.max(width, height) >= ICON_SIZE) return false;
  return element.matches('svg, img') || isDrawn(getComputedStyle(element));
}

function nameOf({ element }: ElementRecord): string {
  const stated = [element.getAttribute('title'), element.ariaLabel, element.textContent].map((it) => oneLine(it ?? ''));
  const words = stated.find((it) => ICON_WORDS.test(it));
  return words ? `${words} icon` : iconName(element);
}
