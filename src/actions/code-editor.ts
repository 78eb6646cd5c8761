import type { Action } from '../../model/action.js';
import { spanOf, spliced } from '../../model/span.js';
import { described } from '../../operators/wording/node.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { commandOf, sendKeys, whileGuarded } from './keys.js';
import { settled } from './pointer.js';
import { noPlace, readyToType } from './typing.js';

/** How far down the caret is walked to bring a replacement into view. */
const MAX_LINES_WALKED = 150;
const EDIT_MS = 150;

/** Only the editor's own commands reach the text that it has not drawn. */
export async function typeInEditor(context: ActionContext, found: Found, action: Action): Promise<void> {
  const { probe, node } = found;
  const text = (action.text as string).replace(/\r\n/g, '\n');
  await readyToType(context, found, action);
  const keys = (...names: string[]) =>
    sendKeys(
      context,
      found,
      names.map((name) => commandOf(context, name)),
    );
  const selectAll = await probe.call('selectAllKey');
  const readAll = async (): Promise<string> => {
    await keys(selectAll);
    await settled(found, EDIT_MS);
    return probe.call('copyFromEditor');
  };

  const rewrite = async (): Promise<void> => {
    const old = await readAll();
    const span = action.replace ? spanOf(old, context.query.unmask(action.replace)) : { head: 0, tail: 0 };
    if (typeof span === 'number') {
      await keys('ArrowLeft');
      throw noPlace(found, span);
    }
    const wanted = spliced(old, span, text);
    await (wanted ? probe.call('pasteInEditor', wanted) : keys('Delete'));
    await settled(found, EDIT_MS);
    const isRefused = wanted.trim() !== old.trim() && (await readAll()) === old;
    const lines = spliced(old, { ...span, tail: 0 }, text).split('\n').length - 1;
    if (span.tail === 0 || lines > MAX_LINES_WALKED) await keys(selectAll, 'ArrowRight');
    else await keys(selectAll, 'ArrowLeft', ...Array<string>(lines).fill('ArrowDown'), 'End');
    if (isRefused) throw new ActionFailure(`${described(node)} did not take the text: it may be read-only`);
  };

  await whileGuarded(context, async () => {
    await (action.at_caret ? probe.call('pasteInEditor', text) : rewrite());
    if (action.submit) await keys('Enter');
  });
}
