// Prints the steps of a run that need no image, without the errors that match PATTERN.
// Usage: node examples/custom-chain.mjs RUN [PATTERN]
import { defaultChain } from 'browserdelta/operators';
import { toTerminal } from 'browserdelta/sinks';
import { fromRun } from 'browserdelta/sources';
import { filter } from 'rxjs';
import ignoreErrors from './ignore-errors.mjs';

const [run, pattern] = process.argv.slice(2);

const chain = [
  ignoreErrors(pattern ? new RegExp(pattern) : undefined),
  ...defaultChain(),
  filter((observation) => observation.route === 'text_only'),
];

await toTerminal(fromRun(run).through(chain));
