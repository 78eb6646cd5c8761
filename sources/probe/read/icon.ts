// An icon with no text and no label is still named somewhere: in its icon set's class, its symbol or its file.
import { pseudoStyle } from './pseudo.js';

const ICON_CLASS = /^(?:(?:\w+-)?icon|fa|bi|mdi|glyphicon|lucide|codicon|octicon|ri|ph)[-_]+([a-z][\w-]*)$/i;
const FILE_NAME = /^(?!data:|blob:)(?:[^?#]*\/)?([^/?#]+)\.(?:png|svg|gif|jpe?g|webp|avif|ico)(?:[?#]|$)/i;
/** These say how an icon is drawn, and not what it shows. */
const STYLE_WORD =
  /^(ic|icon|img|image|btn|button|hover|white|black|dark|light|solid|regular|outlined?|fill(ed)?|fw|xs|sm|lg|xl)$/;
/** A sheet of many icons, a filler, or a name that a build has made up. */
const MEANINGLESS = /sprite|icons|blank|spacer|transparent|^[\da-f-]{8,}$/i;
/** What CSS-in-JS libraries put before a hash, which may be all letters. */
const GENERATED_CLASS = /^(css|sc|jsx|jss|emotion|svelte|astro)-/;
const MAX_PEERS = 6;
const MAX_WORDS = 3;
const MAX_PARTS = 4;

/** `trash icon`, or nothing if the element is not known to draw one. */
export function iconName(element: Element, popup?: Element): string {
  const inner = [...element.querySelectorAll(':not(svg *), use')].filter((part) => !popup?.contains(part));
  if (inner.length > MAX_PARTS) return '';
  const parts = [element, ...inner].filter((part) => part.localName === 'use' || part.checkVisibility());
  const words = [...parts.flatMap(statedNames), ...parts.flatMap(fileNames), ownClass(element)]
    .map(wordsIn)
    .find(Boolean);
  return words ? `${words} icon` : '';
}

function statedNames(element: Element): string[] {
  const symbol = element instanceof SVGUseElement ? element.href.baseVal.split('#')[1] : undefined;
  const classes = [...element.classList].map((name) => ICON_CLASS.exec(name)?.[1]);
  return [element.getAttribute('data-icon'), symbol, ...classes].flatMap((name) => name ?? []);
}

function fileNames(element: Element): string[] {
  const styles = [getComputedStyle(element), pseudoStyle(element, '::before'), pseudoStyle(element, '::after')];
  // A background that is shifted is a part of a sheet.
  const drawn = styles.flatMap((style) =>
    style && !style.backgroundPosition.includes('-') ? [style.content, style.maskImage, style.backgroundImage] : [],
  );
  const urls = drawn.flatMap((value) => /url\("([^"]{1,500})"\)/.exec(value)?.[1] ?? []);
  if (element instanceof HTMLImageElement) urls.unshift(element.src);
  return urls.flatMap((url) => FILE_NAME.exec(url)?.[1] ?? []);
}

/** `bold`, of `<button class="ed-bold"><svg>`. Longer lists of classes are about style. */
function ownClass(element: Element): string {
  if (element.classList.length > 2 || !element.querySelector('svg')) return '';
  const [own = ''] = element.classList;
  const name = GENERATED_CLASS.test(own) ? undefined : /^(?:[a-z]{1,2}-)?([a-z]{3,}(?:[-_]+[a-z]+)*)$/.exec(own)?.[1];
  if (!name) return '';
  // A class that other pictures have too, as `nav-link`, does not say what this one shows.
  const peers = (element.getRootNode() as Partial<Document>).getElementsByClassName?.(own);
  const pictureOf = (it: Element): string | undefined => it.querySelector('svg')?.innerHTML;
  const some = Array.from({ length: MAX_PEERS }, (_, at) => peers?.[at] ?? element);
  return some.every((it) => pictureOf(it) === pictureOf(element)) ? name : '';
}

function wordsIn(name: string): string {
  if (MEANINGLESS.test(name)) return '';
  const all = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
  const words = all.filter((word) => /^[a-z]+$/.test(word) && !STYLE_WORD.test(word));
  return words.length <= MAX_WORDS ? words.join(' ') : '';
}
