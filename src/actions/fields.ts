// `type` and `select` each work on whatever takes a value, in the way that it takes one.

import type { Action } from '../../model/action.js';
import { isText } from '../../model/node-kinds.js';
import { controlAfter, labelsOf } from '../../model/target/labels.js';
import { PlacedTree } from '../../model/target/placed-tree.js';
import { isSpeltAs } from '../../model/target/strict.js';
import { parseTarget } from '../../model/target/syntax.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { described } from '../../operators/wording/node.js';
import { boxInDialog, boxUnder } from './boxes.js';
import { setChecked } from './check.js';
import { typeInEditor } from './code-editor.js';
import { type ActionContext, ActionFailure, codeOf, type Found } from './context.js';
import { Dropdown } from './dropdown.js';
import { openEditor, typeAtFocus } from './edit-in-place.js';
import { pressKey } from './keyboard.js';
import { isTitle, nearest, optionsIn } from './options.js';
import { click } from './pointer.js';
import { locate } from './revealed.js';
import { slide } from './slider.js';
import { findField, tellMatch } from './targets.js';
import { approach, TextRefused, takesKeys, typeInto } from './typing.js';

const CHOICE_ROLES = new Set(['combobox', 'listbox', 'menu', 'radiogroup', 'slider']);

export const offersChoice = ({ role, options, expanded }: TreeNode): boolean =>
  options !== undefined || expanded !== undefined || CHOICE_ROLES.has(role);

export async function type(context: ActionContext, action: Action): Promise<void> {
  const isAtFocus = parseTarget(action.target as string).kind === 'focused';
  const found = await findField(context, action.target as string, takesKeys).catch((error: unknown) => {
    // What has the focus need not be a node of the tree.
    if (!isAtFocus || !(error instanceof ActionFailure) || error.code !== 'no_target') throw error;
    return findField(context, 'css=:focus:not(iframe)').catch(() => Promise.reject(error));
  });
  const isField = takesKeys(found.node) || (await found.probe.call('approachField', found.id, true)).kind !== 'none';
  const field = isField ? found : await (isAtFocus ? typeAtFocus : editorOrChoice)(context, found, action);
  if (field) await typeIn(context, field, action);
}

/** Words that turn into no field may be the label of a dropdown, in which the text is then chosen. */
async function editorOrChoice(context: ActionContext, found: Found, action: Action): Promise<Found | undefined> {
  const mayChoose = !action.secret && !action.replace && context.carried.length === 0;
  const choose = async (list: Found): Promise<undefined> => {
    await selectIn(context, list, action.text as string);
    context.secret = 'no';
    return undefined;
  };
  const native = mayChoose && isText(found.node) ? selectBeside(context, found.node) : undefined;
  if (native) {
    context.aimAt(native);
    return choose(native);
  }
  return openEditor(context, found).catch(async (error: unknown) => {
    const control =
      mayChoose && error instanceof ActionFailure
        ? controlAfter(found.node, new PlacedTree(context.tree()))
        : undefined;
    const list = control && locate(context, control);
    if (!list || !(await list.probe.call('showsChoice', list.id))) throw error;
    return choose(list);
  });
}

/** The one native select near these words that they label. */
function selectBeside(context: ActionContext, { ref, name = '' }: TreeNode): Found | undefined {
  const tree = new PlacedTree(context.tree());
  const near = [...tree.lineage(tree.get(ref))].slice(1, 3).at(-1);
  const isNamed = (it: TreeNode): boolean => it.options !== undefined && labelsOf(it, tree, false).includes(name);
  const [only, other] = near ? [...descendants(near)].filter(isNamed) : [];
  return only && !other ? locate(context, only) : undefined;
}

async function typeIn(context: ActionContext, found: Found, action: Action): Promise<void> {
  const kind = await approach(context, found, action);
  if (kind === 'editor') return typeInEditor(context, found, action);
  // A secret is never meant for a slider or a dropdown.
  if (action.secret) return void (await typeInto(context, found, action));
  if (kind === 'slider' || kind === 'dropdown') return setWidget(context, found, action, kind);
  await typeInto(context, found, action).catch(async (error: unknown) => {
    if (!(error instanceof TextRefused) || found.node.role !== 'spinbutton' || context.secret === 'yes') throw error;
    // A spinner that the page has built may take only its arrow keys.
    if (!(await found.probe.call('sliderState', found.id))) throw error;
    return setWidget(context, found, action, 'slider');
  });
}

async function setWidget(
  context: ActionContext,
  found: Found,
  action: Action,
  kind: 'slider' | 'dropdown',
): Promise<void> {
  const text = action.text as string;
  await (kind === 'slider' ? slide(context, found, text) : new Dropdown(context, found, text).choose());
  context.secret = 'no';
  if (action.submit) await pressKey(context, 'Enter');
}

export async function select(context: ActionContext, action: Action): Promise<void> {
  const text = action.text as string;
  // A tab says that it is expanded too, and may have the name of the field on it.
  const isList = (node: TreeNode): boolean =>
    offersChoice(node) && node.role !== 'tab' && !(node.role === 'link' && node.expanded);
  let box = boxInDialog(context, action);
  if (!box) {
    const found = await findField(context, action.target as string, Object.assign(isList, { option: text }));
    const control = (found.node.control ? undefined : await labelledBy(context, found)) ?? found;
    box = boxUnder(context, control.node, text);
    if (!box) return selectIn(context, control, text);
  }
  context.matched = described(box);
  await setChecked(context, { type: 'check', target: box.ref }, true);
}

/** The control after a label, though it shows no sign in the tree of having a list. */
async function labelledBy(context: ActionContext, { probe, id, node }: Found): Promise<Found | undefined> {
  const nodes = (await probe.call('labelledBy', id)).flatMap((it) => context.query.nodeAt(probe.addressOf(it)) ?? []);
  const next = nodes.flatMap((it) => [...descendants(it)]).find((it) => it.control);
  // A description may stand between them.
  const control = next ?? controlAfter(node, new PlacedTree(context.tree()));
  const found = control && locate(context, control);
  if (!found || !(next || (await found.probe.call('showsChoice', found.id)))) return undefined;
  context.aimAt(found);
  return found;
}

/** A native select's options are printed, but have no place on the page to be clicked. */
export async function clickOrChoose(context: ActionContext, action: Action): Promise<void> {
  await click(context, action).catch((error: unknown) => {
    if (
      !(error instanceof ActionFailure) ||
      error.code !== 'no_target' ||
      context.target ||
      action.key ||
      action.button
    )
      throw error;
    const target = parseTarget(action.target ?? '');
    if (target.kind !== 'words') throw error;
    const [{ ref, role = 'option', name: label = '', scopes = [] }] = target.readings;
    if (ref || role !== 'option' || scopes.length > 0) throw error;
    const [list, other] = [...descendants(context.tree())].filter(({ options }) => options?.includes(label));
    if (!list || other) throw error;
    return select(context, { type: 'select', target: list.ref, text: label });
  });
}

async function selectIn(context: ActionContext, found: Found, text: string): Promise<void> {
  const isExact = context.wholeNames.includes(text);
  const isMeant = (option: string): boolean => (isExact ? isSpeltAs(option, text) : isTitle(text, [option]));
  const choose = (option: string) => found.probe.call('choose', found.id, context.query.unmask(option), isExact);
  const choice = await choose(text);
  if (choice.status === 'chosen') return;
  for (const option of choice.status === 'no-option' ? optionsIn(context, text).slice(1) : [])
    if ((await choose(option)).status === 'chosen') return tellMatch(context, `option ${quoted(option, 80)}`);
  // The browser draws a datalist's suggestions itself.
  const suggested = choice.status === 'dropdown' && found.node.options?.find(isMeant);
  if (suggested) return typeIn(context, found, { type: 'type', text: suggested });
  if (choice.status === 'dropdown') return new Dropdown(context, found, text).choose();
  if (choice.status === 'slider') return typeIn(context, found, { type: 'type', text });
  const field = described(found.node);
  if ('options' in choice) {
    const has = choice.status === 'no-option' ? 'no option' : 'several options like';
    throw new ActionFailure(`${field} has ${has} ${quoted(text, 60)}; it has ${nearest(choice.options, text)}`);
  }
  const why = {
    gone: 'is no longer on the page',
    disabled: 'or that option is disabled',
    'not-select': 'is not a dropdown, and was not clicked',
  };
  throw new ActionFailure(`${field} ${why[choice.status]}`, codeOf(choice));
}
