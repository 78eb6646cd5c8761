import type { Command } from 'commander';
import { InputError } from '../../../model/errors.js';
import { explainStep } from '../../../model/explain.js';
import { printable, quoted } from '../../../model/text.js';
import type { Transition } from '../../../model/transition.js';
import { settle } from '../../../operators/index.js';
import { writeLine } from '../../../sinks/write-lines.js';
import { explainingChain } from '../../explaining-chain.js';
import { positiveNumber } from '../flag-values.js';
import { openSaved } from '../saved-input.js';

export function define(command: Command): void {
  command
    .argument('<run>', 'a run folder, or a BD_CAPTURE file')
    .argument('<step>', "the step's number", positiveNumber)
    .action(explain);
}

async function explain(run: string, step: number): Promise<void> {
  const transition = await replayTo(run, step);
  const sections = explainStep(transition).flatMap(({ title, lines }) => [title, ...lines.map((line) => `  ${line}`)]);
  await writeLine(process.stdout, [heading(transition), ...sections].join('\n'));
}

async function replayTo(run: string, step: number): Promise<Transition> {
  const { holds, source } = await openSaved(run);
  const chain = [...(holds === 'events' ? [settle()] : []), ...explainingChain()];
  let last = 0;
  for await (const transition of source.through<Transition>(chain)) {
    if (transition.step === step) return transition;
    if (transition.step > step) throw new InputError(`${run} has no step ${step}: the next is step ${transition.step}`);
    last = transition.step;
  }
  throw new InputError(`${run} has no step ${step}: ${last > 0 ? `the last is step ${last}` : 'it is empty'}`);
}

function heading({ step, action, result }: Transition): string {
  const target = action.target ? ` ${quoted(action.target)}` : '';
  return printable(`step ${step}: ${action.type}${target}${result.ok ? '' : `, failed: ${quoted(result.message)}`}`);
}
