// A cell or a choice that shows only icons, or only icons and figures, says what it has to say with them.
import { runsOf } from '../../../model/sequence.js';
import { seenColour } from '../appearance/seen-colour.js';
import { iconName } from '../read/icon.js';
import { TRANSPARENT } from '../read/legibility.js';
import { pseudoStyle } from '../read/pseudo.js';
import { boxOf } from '../read/reach.js';
import { ICON_SIZE } from '../read/role.js';
import { oneLine } from '../read/text.js';
import { type ElementRecord, type SemanticNode, semanticNode } from './element-record.js';
import { wordsOf } from './lines.js';

const MAX_ELEMENTS = 60;
/** A thinner picture is a rule, or a slice of a frame. */
const MIN_ICON_PX = 5;
/** A few words that an icon stands in for. More would be hidden text. */
const ICON_WORDS = /^\p{L}{1,14}(?: \p{L}{1,14}){0,2}$/u;

/** The content with a text for each run of like icons, such as `star icon ×4`, unless it has words or controls. */
export function withIconsNamed(record: ElementRecord, content: SemanticNode[]): SemanticNode[] {
  const mayHaveIcons = record.size > 1 || record.reading?.hasPseudo;
  if (!mayHaveIcons || record.size > MAX_ELEMENTS) return content;
  if (content.some(({ fields }) => fields.role !== 'text' && fields.role !== 'group')) return content;
  if (content.some(({ controls }) => controls > 0) || /\p{L}/u.test(wordsOf(content))) return content;
  // Beside a figure, an icon of no name is an ornament.
  const named = iconsIn(record).flatMap((icon) => {
    const name = nameOf(icon) || (content.length === 0 ? 'icon' : '');
    return name ? { icon, name, ...paintOf(icon) } : [];
  });
  const runs = runsOf(named, (it, last) => it.name === last.name && it.look === last.look);
  const icons = runs.flatMap(([first, ...others]) => {
    if (!first) return [];
    // Two gold stars and three grey ones are not five stars.
    const unlike = named.filter(({ name, look }) => name === first.name && look !== first.look);
    const isOnlyColour = unlike.every(({ colour }) => colour !== first.colour);
    const isFirstKind = named.find(({ name }) => name === first.name)?.look === first.look;
    const kind =
      unlike.length === 0 ? '' : isOnlyColour && first.colour ? first.colour : isFirstKind ? '' : 'different';
    const name = [kind, first.name, others.length > 0 && `×${others.length + 1}`].filter(Boolean).join(' ');
    return semanticNode(`${first.icon.id}-icon`, first.icon, { role: 'text', name });
  });
  if (icons.length === 0) return content;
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
  if (
    generated.some(
      (it) => it?.visibility === 'visible' && (isDrawn(it) || (/\p{Co}/u.test(it.content) && it.color !== TRANSPARENT)),
    )
  )
    return true;
  const { width, height } = boxOf(element);
  if (!shown || Math.min(width, height) < MIN_ICON_PX || Math.max(width, height) >= ICON_SIZE) return false;
  return element.matches('svg, img') || isDrawn(getComputedStyle(element));
}

function paintOf({ element }: ElementRecord): { colour: string | undefined; look: string } {
  const styles = [pseudoStyle(element, '::before') ?? getComputedStyle(element)];
  const inner = element.querySelector('use, path, circle, ellipse, polygon, rect');
  if (inner) styles.unshift(getComputedStyle(inner));
  const [{ color, fill }] = styles as [CSSStyleDeclaration];
  const looks = styles.flatMap((it) => [it.color, it.fill, it.opacity, it.fontWeight, it.content, it.backgroundImage]);
  const colour = seenColour(element, inner && fill.startsWith('rgb') ? fill : color);
  return { colour, look: [...looks, element.getAttribute('src'), inner && element.innerHTML].join() };
}

function nameOf({ element }: ElementRecord): string {
  const text = element.firstElementChild ? '' : element.textContent;
  const stated = [element.getAttribute('title'), element.ariaLabel, text].map((it) => oneLine(it ?? ''));
  const words = stated.find((it) => ICON_WORDS.test(it));
  return words ? `${words} icon` : iconName(element);
}
