// Gives a page the value of a `{{NAME}}`, if that page may have it.
import type { Action, ActionType } from '../../model/action.js';
import { MATCH_MASK } from '../../model/secrets/matches.js';
import { fillIn, type NamedSecret, placeholderOf } from '../../model/secrets/named.js';
import { ifGone } from '../../sources/browser/deadline.js';
import type { FrameProbe } from '../../sources/browser/frame-probe.js';
import { eachProbe } from '../../sources/browser/tab-reading.js';
import { type ActionContext, ActionFailure } from './context.js';
import { typeCharacter } from './keyboard.js';
import { whileGuarded } from './keys.js';
import { textWithTokens, urlWithTokens } from './masked-tokens.js';
import { addressOf } from './navigation.js';

/** The field whose text goes to the page. A target or a `wait` needs no value, since the tree has the name too. */
const ENTERED: Partial<Record<ActionType, 'text' | 'key' | 'url'>> = {
  type: 'text',
  select: 'text',
  dialog: 'text',
  press: 'key',
  goto: 'url',
  new_tab: 'url',
};
const WEB_ADDRESS = /^https?:\/\//i;

/** The action as it is carried out. Where the origin is not known yet, its performer checks it. */
export function withValues(context: ActionContext, action: Action): Action {
  const field = ENTERED[action.type];
  const written = field && action[field];
  if (!field || typeof written !== 'string' || action.literal) return action;
  const withTokens = field === 'url' ? urlWithTokens : textWithTokens;
  const template = action.type === 'select' ? written : withTokens(context, written);
  // An option is chosen by its mask. Typed, a mask would overwrite what it hides, and its value might go anywhere.
  const [mask] = (context.query.hasPatterns && action.type !== 'select' && template.match(MATCH_MASK)) || [];
  if (mask) throw new ActionFailure(`${mask} hides a text and cannot be entered: click a link, or edit with replace`);
  if (context.feed.named.length === 0) return { ...action, [field]: template };
  if (field === 'url') return { ...action, url: urlWithValues(context, template) };
  const text = filled(context, template);
  const replace = action.replace && fillIn(action.replace, context.feed.named).text;
  if (context.carried.length === 0) return { ...action, [field]: text, replace };
  // The field that takes it then reads as the agent wrote it.
  context.feed.push({ type: 'secret', kind: 'named', value: text, mask: written });
  if (action.type === 'dialog' && context.tab.dialog) assertMayHave(context, originOf(context.tab.dialogUrl));
  return { ...action, [field]: text, replace, secret: true };
}

export function urlWithValues(context: ActionContext, url: string): string {
  // A URL that has been parsed on its way here has its braces encoded.
  const template = url.replace(/%7B%7B([\w.-]+)%7D%7D/gi, (whole, name: string) =>
    context.feed.named.some((it) => it.name === name) ? placeholderOf(name) : whole,
  );
  const isLink = (value: string, at: number): boolean => at === 0 && WEB_ADDRESS.test(value);
  const text = filled(context, template, (value, at) =>
    isLink(value, at) ? value : encodeURIComponent(value.toWellFormed()),
  );
  if (context.carried.length === 0) return text;
  const address = addressOf(context, text);
  // A host is put in lower case, which masking would not know again, and is sent to a name server.
  const without = fillIn(template, context.feed.named, (value, at) => (isLink(value, at) ? value : '-')).text;
  if (!WEB_ADDRESS.test(address) || originOf(addressOf(context, without)) !== originOf(address))
    throw new ActionFailure('a secret can stand only in an http or https URL, and not in its host');
  assertMayHave(context, originOf(address));
  return address;
}

/** Fails if the action carries a secret that is tied to other origins than this frame's. */
export async function assertFrameMayHave(context: ActionContext, probe: FrameProbe): Promise<void> {
  if (context.carried.some(({ origins }) => origins)) assertMayHave(context, await probe.call('origin'));
}

/** Presses the keys of a secret, wherever the focus is. It may move on after each, as in a row of boxes. */
export async function pressSecret(context: ActionContext, secret: string): Promise<void> {
  if (/[\n\r\t]/.test(secret)) throw new ActionFailure('that secret has a line break or a tab: use type');
  let typed = '';
  await whileGuarded(context, async () => {
    for (const character of secret) {
      const probes = [...context.tab.probes.values()];
      const holds = await Promise.all(probes.map((probe) => probe.call('holdsFocus').catch(ifGone)));
      const holder = probes[holds.indexOf(true)];
      if (!holder) throw new ActionFailure('no frame has the focus: click the place for the secret first');
      await assertFrameMayHave(context, holder);
      await eachProbe(context.tab, (probe) =>
        probe === holder ? probe.call('expectSecret') : probe.call('guardKeys', false),
      );
      typed += character;
      if (typed !== secret) context.feed.push({ type: 'secret', kind: 'partial', value: typed });
      await typeCharacter(context, character);
    }
  });
}

function filled(context: ActionContext, template: string, written?: Parameters<typeof fillIn>[2]): string {
  const { named } = context.feed;
  const { text, used, unknown } = fillIn(template, named, written);
  const [name] = unknown;
  if (name !== undefined) {
    const [wrong, names] = [placeholderOf(name), named.map((it) => placeholderOf(it.name)).join(', ')];
    throw new ActionFailure(
      `there is no secret ${wrong}; the names are ${names}. For the text itself, write {{${wrong}}}`,
    );
  }
  context.carried = used;
  return text;
}

function assertMayHave({ carried }: ActionContext, origin: string): void {
  const refused: NamedSecret | undefined = carried.find(({ origins }) => origins && !origins.includes(origin));
  if (!refused) return;
  const there = WEB_ADDRESS.test(origin) ? origin : 'a page with no web origin';
  throw new ActionFailure(
    `${placeholderOf(refused.name)} is only for ${refused.origins?.join(', ')}, not for ${there}`,
  );
}

const originOf = (url: string): string => (URL.canParse(url) ? new URL(url).origin : 'null');
