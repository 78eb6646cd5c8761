// Only compiled. All of this compiles against release 0.1.0, so mend the types and not this file.
import {
  type Action,
  type AttachOptions,
  attach,
  type ChainOperator,
  type Observation,
  openSession,
  type Session,
  type SessionOptions,
  type Transition,
  type TreeNode,
} from 'browserdelta';
import { align, builtInOperators, compact, defaultChain, domDiff, route, settle } from 'browserdelta/operators';
import { toJsonl, toTerminal } from 'browserdelta/sinks';
import { fromJsonl, fromRun } from 'browserdelta/sources';
import { events, scoreRun, transition } from 'browserdelta/testing';
import type { Page } from 'playwright';
import { filter, type MonoTypeOperatorFunction, map, type Observable, of, pipe } from 'rxjs';

export async function sessions(options: SessionOptions, forPage: AttachOptions, page: Page, action: Action) {
  const all: Session[] = [await openSession(), await openSession(options), await attach(page, forPage)];
  const session = await openSession({ url: 'http://127.0.0.1:3000/' });
  const seen: Observation | undefined = await session.observe();
  if ((await session.act(action)) === undefined) return;
  await session.act({ type: 'click' });
  await session.act({ type: 'click', target: null, mine: 1 });
  const double: Session = { ...session, act: async () => undefined };
  const opened: Awaited<ReturnType<typeof openSession>> = double;
  const given: Parameters<typeof openSession>[0] = options;
  return [all, seen?.summary, opened, given, await Promise.all([options].map(openSession))];
}

export interface MyOptions extends SessionOptions {
  through: ChainOperator[];
}

export async function chains(list: ChainOperator[], frozen: readonly ChainOperator[], page: Page) {
  await attach(page, { through: list.length > 0 ? [filter((step) => step.result.ok), ...list] : undefined });
  fromRun('run').through([filter((step) => step.result.ok), ...defaultChain()]);
  await openSession({ through: [compact(), domDiff()] });
  await openSession({ through: [filter((step) => step.result.ok), ...defaultChain()] });
  await openSession({ through: frozen });
  await scoreRun('run', { through: [...list, ...Object.values(builtInOperators).map((create) => create())] });
  await toTerminal(fromRun('run').through<Observation>(defaultChain()));
  await toTerminal(fromRun('run').through(defaultChain()));
  await toJsonl(fromJsonl(process.stdin).through([route(), compact()]));
  for await (const step of fromRun('run').through([domDiff()])) step.diff?.changes.length;
  for await (const step of fromRun('run').through(list)) step.before.state.url;
}

export function operators() {
  const grown = [domDiff()];
  grown.push(
    route(),
    map((step) => step),
  );
  let one = align();
  one = domDiff();
  let steps = of(transition()).pipe(one);
  steps = of(transition());
  const plain: MonoTypeOperatorFunction<Transition>[] = [...grown, pipe(domDiff(), route())];
  const resumed: Observable<Observation> = steps.pipe(route(), compact());
  const whole: Observable<Observation> = of(events.frame()).pipe(settle(), ...defaultChain());
  return [plain, resumed, whole];
}

export function trees(node: TreeNode) {
  const loose: Record<string, unknown>[] = [node, ...(node.children ?? [])];
  return [loose, node.children?.map((child) => child as TreeNode)];
}

export interface Scored extends TreeNode {
  score: number;
}
