// What a person could operate, by Chrome's own account and with none of the product's code.

const CONTROL_ROLES = new Set(
  `button checkbox ColorWell combobox Date DateTime DisclosureTriangle InputTime link listbox menuitem menuitemcheckbox
  menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/),
);
const GROUP = 'controls-oracle';

/** The main frame's enabled controls and click listeners that are on screen and uncovered, each as `{ what, box }`. */
export async function controlsOnScreen(cdp) {
  const { result: document } = await cdp.send('Runtime.evaluate', { expression: 'document' });
  const [{ nodes }, { listeners }] = await Promise.all([
    cdp.send('Accessibility.getFullAXTree'),
    cdp.send('DOMDebugger.getEventListeners', { objectId: document.objectId, depth: -1, pierce: true }),
  ]);
  const ids = new Set([
    ...nodes.filter(({ ignored, role }) => !ignored && CONTROL_ROLES.has(role?.value)).map((it) => it.backendDOMNodeId),
    ...listeners.filter(({ type }) => type === 'click').map(({ backendNodeId }) => backendNodeId),
  ]);
  const resolved = await Promise.allSettled(
    [...ids].map((backendNodeId) => cdp.send('DOM.resolveNode', { backendNodeId, objectGroup: GROUP })),
  );
  const answers = await Promise.allSettled(
    resolved.map(({ value }) =>
      cdp.send('Runtime.callFunctionOn', {
        objectId: value?.object.objectId,
        functionDeclaration: String(placeOnScreen),
        returnByValue: true,
      }),
    ),
  );
  await cdp.send('Runtime.releaseObjectGroup', { objectGroup: GROUP });
  return answers.flatMap(({ value }) => value?.result.value ?? []);
}

/** Runs in the page, on a node. */
function placeOnScreen() {
  if (!(this instanceof Element) || window !== top || this.matches('html, body, :disabled, [aria-disabled=true]'))
    return;
  const { x, y, width, height } = this.getBoundingClientRect();
  if (width < 3 || height < 3 || !this.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return;
  if (!this.contains(this.getRootNode().elementFromPoint(x + width / 2, y + height / 2))) return;
  return { what: [this.localName, ...this.classList].slice(0, 3).join('.'), box: { x, y, width, height } };
}

const holdsCentreOf = (outer, { x, y, width, height }) =>
  Math.abs(x + width / 2 - outer.x - outer.width / 2) <= outer.width / 2 &&
  Math.abs(y + height / 2 - outer.y - outer.height / 2) <= outer.height / 2;

/**
 * The refs, among the `offered` controls, by which `control` can be worked: one that lies in it (a container listens for
 * what it holds), or one that it is a part of. A click on a far larger one would land elsewhere.
 */
export function refsFor({ box }, offered) {
  const isPartOf = (outer) =>
    holdsCentreOf(outer, box) && Math.min(outer.width / box.width, outer.height / box.height) <= 4;
  return offered.filter(({ bbox }) => bbox && (holdsCentreOf(box, bbox) || isPartOf(bbox))).map(({ ref }) => ref);
}
