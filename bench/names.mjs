// Compares the probe's roles and names with Chrome's accessibility tree, after each step of the real applications'
// tasks. Run `npm run build` first.
import { launch } from '../dist/src/browser/launch.js';
import { Driver } from '../dist/src/session/driver.js';
import { serveApps } from './apps/serve.mjs';
import { appTasks } from './apps/tasks.mjs';

const CONTROL_ROLES = new Set(
  'button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem'.split(
    ' ',
  ),
);
/** Chrome's own names for roles that ARIA calls something else. */
const ARIA_ROLE = {
  DisclosureTriangle: 'button',
  ToggleButton: 'button',
  PopUpButton: 'button',
  ComboBoxSelect: 'combobox',
};

/** Runs in the page. Visible is rendered, not transparent, and not cut away by an ancestor that hides its overflow. */
function visibleIds(...elements) {
  const isVisible = (element) => {
    const box = element.getBoundingClientRect?.();
    if (
      !box ||
      box.width < 2 ||
      box.height < 2 ||
      !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    )
      return false;
    for (let at = element.parentElement; at && at !== document.body; at = at.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(at);
      if (/auto|scroll/.test(overflowY)) break;
      const edges = at.getBoundingClientRect();
      const outside =
        box.right <= edges.left || box.left >= edges.right || box.bottom <= edges.top || box.top >= edges.bottom;
      if (outside && overflowX === 'hidden') return false;
    }
    return true;
  };
  return elements.map((element) => (isVisible(element) ? globalThis.probe.idOf(element) : null));
}

const plain = (name = '') =>
  name
    .replace(/[\p{Co}\u00ad\u200b]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

async function compareFrame(probe, query, verdicts) {
  const { session, frameId, contextId } = probe;
  const { nodes } = await session.send('Accessibility.getFullAXTree', { frameId });
  const roleOf = ({ role }) => ARIA_ROLE[role?.value] ?? role?.value;
  const controls = nodes.filter((node) => !node.ignored && node.backendDOMNodeId && CONTROL_ROLES.has(roleOf(node)));
  const objects = await probe.objectsOf(controls.map((node) => node.backendDOMNodeId));
  if (objects.length !== controls.length) throw new Error('the page changed while it was compared');
  const { result } = await session.send('Runtime.callFunctionOn', {
    functionDeclaration: String(visibleIds),
    executionContextId: contextId,
    arguments: objects,
    returnByValue: true,
  });
  for (const [index, id] of result.value.entries()) {
    if (id === null) continue;
    const ours = query.nodeAt(probe.addressOf(id));
    const chrome = `${roleOf(controls[index])} "${plain(controls[index].name?.value)}"`;
    const probes = ours ? `${ours.role} "${plain(ours.name)}"` : 'nothing';
    verdicts.set(`${probe.document} ${id} ${chrome}`, chrome === probes ? undefined : `${chrome}, here ${probes}`);
  }
}

async function compareApp(url, actions) {
  const driver = new Driver(await launch({}), {});
  const verdicts = new Map();
  try {
    await driver.open(url);
    for (const action of [{ type: 'wait' }, ...actions]) {
      await driver.step(action);
      for (const probe of driver.source.active.probes.values()) await compareFrame(probe, driver.feed.query, verdicts);
    }
  } finally {
    await driver.stop();
  }
  return { controls: verdicts.size, differences: [...verdicts.values()].filter(Boolean) };
}

const server = await serveApps();
const rows = [];
try {
  for (const [app, { actions }] of Object.entries(appTasks(server.urls))) {
    const { controls, differences } = await compareApp(server.urls[app], actions);
    rows.push({ app, controls, agree: controls - differences.length });
    for (const difference of [...new Set(differences)].slice(0, 10)) console.log(`${app}: ${difference}`);
  }
} finally {
  server.close();
}
console.table(rows);
const sum = (field) => rows.reduce((total, row) => total + row[field], 0);
console.log(`${sum('agree')} of ${sum('controls')} agree, ${((100 * sum('agree')) / sum('controls')).toFixed(1)}%`);
