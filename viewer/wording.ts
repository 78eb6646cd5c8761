import type { Action } from '../model/action.js';
import type { Route } from '../model/pixels.js';
import type { RunSummary } from '../model/view.js';

export const ROUTE_NAMES: Record<Route, string> = {
  text_only: 'Text only',
  crop_with_context: 'Text and crops',
  full_screenshot: 'Full screenshot',
};

export function entriesOf<Key extends string, Value>(record: Partial<Record<Key, Value>>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}

const NUMBERS = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export const count = (value: number): string => NUMBERS.format(value);

export const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function saving({ tokens, baseline_tokens }: { tokens: number; baseline_tokens: number }): string {
  return baseline_tokens === 0 ? '–' : `${(100 * (1 - tokens / baseline_tokens)).toFixed(1)}%`;
}

/** What a score must be read with: its predictor, its baseline's score, and the lack of a goal. */
export function evalDetails({ compact, full_state, vision_full_state }: RunSummary['evals']): string[] {
  const baseline = full_state ?? vision_full_state;
  const report = compact ?? baseline;
  return [
    report?.predictor,
    baseline && `${full_state ? 'text baseline' : 'baseline'} ${count(baseline.passed_steps)}`,
    report?.goal === null ? 'no goal' : undefined,
  ].filter((detail) => detail !== undefined);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function moment(epochMs: number): string {
  return new Date(epochMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** What follows an action's type: `Email "kim@example.com"`. */
export function actionDetail(action: Action): string {
  const { target, point, text, to, accept, files, options } = action;
  const place = (where: Action['to']): string | null | undefined =>
    typeof where === 'object' && where ? `(${Math.round(where.x)}, ${Math.round(where.y)})` : where;
  const parts = [
    place(target ?? point),
    action.button,
    action.replace ? `"${action.replace}" →` : undefined,
    text == null ? undefined : `"${text}"`,
    to == null ? undefined : `${action.place ?? 'to'} ${place(to)}`,
    action.offset ? `by ${place(action.offset)}` : undefined,
    action.at_caret ? 'at the caret' : undefined,
    action.submit ? 'and Enter' : undefined,
    accept == null ? undefined : accept ? 'accept' : 'dismiss',
    ...[action.key, action.url, action.amount, action.tab, action.label, files?.join(', ')],
    ...Object.entries(options ?? {}).map(([name, value]) => `${name}=${value}`),
  ];
  return parts.filter((part) => part != null).join(' ');
}
