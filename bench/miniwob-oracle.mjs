// The controls of a page according to Chrome alone: its accessibility tree and its list of event listeners.
const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton
  switch tab textbox treeitem Date DateTime InputTime ColorWell DisclosureTriangle`.split(/\s+/),
);
const CLICK_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);

/** Runs in the page. Left out: what is not drawn, the page as a whole, and the inner parts of native controls. */
function describe() {
  if (!(this instanceof Element) || this.matches('html, body, option') || this.getRootNode() !== document) return null;
  const { width, height } = this.getBoundingClientRect();
  if (width * height === 0 || !this.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return null;
  const steps = [];
  for (let at = this; at.parentElement; at = at.parentElement)
    steps.unshift(`:nth-child(${[...at.parentElement.children].indexOf(at) + 1})`);
  const label = this.localName + (this.id ? `#${this.id}` : [...this.classList].map((name) => `.${name}`).join(''));
  return { selector: [':root', ...steps].join(' > '), label };
}

export async function markedControls(page) {
  const cdp = await page.context().newCDPSession(page);
  const { nodes } = await cdp.send('Accessibility.getFullAXTree');
  const { result } = await cdp.send('Runtime.evaluate', { expression: 'document' });
  const { listeners } = await cdp.send('DOMDebugger.getEventListeners', { objectId: result.objectId, depth: -1 });
  const marked = new Set([
    ...nodes.filter(({ ignored, role }) => !ignored && CONTROL_ROLES.has(role?.value)).map((it) => it.backendDOMNodeId),
    ...listeners.filter(({ type }) => CLICK_EVENTS.has(type)).map((it) => it.backendNodeId),
  ]);
  const described = await Promise.all(
    [...marked].filter(Boolean).map(async (backendNodeId) => {
      const { objectId } = (await cdp.send('DOM.resolveNode', { backendNodeId })).object;
      const call = { objectId, functionDeclaration: String(describe), returnByValue: true };
      return (await cdp.send('Runtime.callFunctionOn', call)).result.value;
    }),
  );
  await cdp.detach();
  return described.filter(Boolean);
}
