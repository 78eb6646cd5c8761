/** The elements that a selector matches in any of these roots, or nothing when the selector is not valid. */
export function queryAll(
  roots: (Document | ShadowRoot)[],
  engine: 'css' | 'xpath',
  selector: string,
): Element[] | undefined {
  try {
    if (engine === 'css') return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
  } catch {
    return undefined;
  }
}
