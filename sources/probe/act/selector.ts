import { fieldIn } from './edit.js';

/** A CSS selector for only the element of this kind that `target` is, labels or holds. None reaches into a shadow root. */
export function selectorOf(target: Element, kind: string): string | undefined {
  const element = fieldIn(target, (it): it is Element => it.matches(kind));
  if (element?.getRootNode() !== document) return undefined;
  const steps: string[] = [];
  for (let at: Element = element; at.parentElement; at = at.parentElement)
    steps.unshift(`${CSS.escape(at.localName)}:nth-child(${[...at.parentElement.children].indexOf(at) + 1})`);
  return ['html', ...steps].join(' > ');
}
