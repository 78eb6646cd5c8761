import type { Action } from '../../model/action.js';
import type { Point } from '../../model/geometry.js';
import { refIn } from '../../model/ref.js';
import { printable, quoted } from '../../model/text.js';

const LONGEST = 100;

/** An action in one line, for a person: `type "Email" "kim@example.com"`. `names` stand for its places. */
export function actionWords(action: Action, names: { target?: string; to?: string } = {}, limit = LONGEST): string {
  const { type, target, point, to, text, key, url, amount, accept, tab, files, label } = action;
  const words = [
    type,
    accept == null ? undefined : accept ? 'accepted' : 'dismissed',
    action.button,
    key,
    names.target ?? placeWords(target ?? point),
    to ? `${action.place ?? 'to'} ${names.to ?? placeWords(to)}` : undefined,
    action.offset ? `by ${placeWords(action.offset)}` : undefined,
    action.replace ? `replacing ${quoted(action.replace, limit)} with` : undefined,
    ...[text, label, ...(files ?? [])].map((it) => (it == null ? undefined : quoted(it, limit))),
    action.at_caret ? 'at the caret' : undefined,
    action.submit ? 'and Enter' : undefined,
    url,
    action.gone ? 'gone' : undefined,
    amount == null ? undefined : `${amount} ${type === 'wait' ? 'ms' : type === 'press' ? 'times' : 'px'}`,
    tab,
  ];
  return printable(words.filter((word) => word != null).join(' '));
}

function placeWords(place: string | Point | null | undefined): string | undefined {
  if (place == null) return undefined;
  if (typeof place !== 'string') return `${Math.round(place.x)},${Math.round(place.y)}`;
  return refIn(place) ? place.trim() : quoted(place, LONGEST);
}
