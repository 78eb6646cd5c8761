// The folded parts of a page: what a summary, a tab, an accordion's header or a menu's button would show.
import { wordMatcher } from '../../../model/target/words.js';

const MAX_OPENERS = 20;
const MAX_NAME_CHARS = 200;
const NOT_CONTENT = 'script, style, noscript, option';

const isShown = (it: Element): boolean => it.checkVisibility({ visibilityProperty: true });

/** What would show each hidden part that has these words. */
export function openersOf(words: string): Element[] {
  const [matches, openers] = [wordMatcher(words), new Set<Element>()];
  for (const [element, text] of wordsOnPage()) {
    if (openers.size >= MAX_OPENERS) break;
    if (!element || !matches(text.trim().slice(0, MAX_NAME_CHARS))) continue;
    if (element.matches(NOT_CONTENT) || isShown(element)) continue;
    let fold = element;
    while (fold.parentElement && !isShown(fold.parentElement)) fold = fold.parentElement;
    const opener = fold.parentElement?.matches('details')
      ? fold.parentElement.querySelector('summary')
      : (controllerOf(fold) ?? fold.previousElementSibling);
    if (opener && isShown(opener)) openers.add(opener);
  }
  return [...openers];
}

function* wordsOnPage(): Generator<[Element | null, string]> {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield [walker.currentNode.parentElement, (walker.currentNode as Text).data];
  for (const input of document.querySelectorAll('input'))
    yield [input, /^(?:submit|button|reset)$/.test(input.type) ? input.value : input.placeholder];
}

/** The control that the page has tied to a part by its id. */
function controllerOf({ id }: Element): Element | undefined {
  const [name, link] = [id, `#${id}`].map((it) => CSS.escape(it));
  const tied = `[aria-controls~=${name}], a[href=${link}], [data-target=${link}], [data-bs-target=${link}]`;
  return id ? [...document.querySelectorAll(tied)].find(isShown) : undefined;
}
