import type { Command } from 'commander';
import { InputError } from '../../../model/errors.js';
import type { Observation } from '../../../model/observation.js';
import { jsonLine } from '../../../sinks/jsonl.js';
import { storedForm } from '../../../sinks/run-folder/files.js';
import { formatObservation } from '../../../sinks/terminal.js';
import { writeLine } from '../../../sinks/write-lines.js';
import { Endpoint } from '../../../sources/cdp/endpoint.js';
import { followRun } from '../../../sources/run/from-run.js';
import { actionWords } from '../../tail/action-words.js';
import { tailBrowser } from '../../tail/tail-browser.js';
import { replayChain, withChainFlags } from '../chain-flags.js';
import { interruptibly } from '../interrupt.js';
import { progress, reportFailure, warn } from '../report.js';
import { type SessionFlags, sessionOptionsOf, withRecordingFlags } from '../session-flags.js';
import { UnpacedOutput } from '../unpaced-output.js';

export function define(command: Command): void {
  command
    .argument('[run]', 'a run folder to follow as it is written')
    .option('--cdp <url>', 'the browser to watch: a port, or an http, https, ws or wss URL');
  withChainFlags(withRecordingFlags(command, 'record a run of this name')).action(tail);
}

async function tail(run: string | undefined, flags: SessionFlags): Promise<void> {
  const { cdp } = flags;
  if (cdp !== undefined && run === undefined) return interruptibly((signal) => watch(new Endpoint(cdp), flags, signal));
  if (cdp !== undefined || run === undefined) throw new InputError('tail needs either --cdp URL or a run folder');
  if (flags.runId !== undefined || flags.secret || flags.settleCap !== undefined)
    throw new InputError('--run-id, --secret and --settle-cap go with --cdp, and not with a run folder');
  return interruptibly((signal) => follow(run, flags, signal));
}

async function watch(endpoint: Endpoint, flags: SessionFlags, interrupted: AbortSignal): Promise<void> {
  const unread = new AbortController();
  const statusLines = {
    attached: `attached to ${endpoint.host}`,
    dropped: `lost the connection to ${endpoint.host}; trying again`,
    gone: 'the browser has gone',
  };
  const output = new UnpacedOutput(process.stdout, warn);
  await tailBrowser(endpoint, {
    ...(await sessionOptionsOf(flags)),
    signal: AbortSignal.any([interrupted, unread.signal]),
    onStatus: (status) => progress(statusLines[status]),
    onObservation: (observation) =>
      output.admits() &&
      void print(observation, flags)
        .catch(reportFailure)
        .then((isRead) => isRead || unread.abort()),
  }).finally(() => output.reportSkipped());
}

async function follow(run: string, flags: SessionFlags, signal: AbortSignal): Promise<void> {
  const chain = await replayChain(flags);
  for await (const observation of followRun(run, signal, warn).through<Observation>(chain)) {
    if (typeof observation?.llm_observation !== 'string')
      throw new InputError("tail's chain must include compact, and give observations");
    if (!(await print(observation, flags))) return;
  }
}

/** Images are named by their files if this command writes them, and otherwise travel in the JSON. */
function print(observation: Observation, { json, runId }: SessionFlags): Promise<boolean> {
  const { stdout } = process;
  if (json) return writeLine(stdout, jsonLine(runId === undefined ? observation : storedForm(observation)));
  const [heading, ...lines] = formatObservation(observation, stdout).split('\n');
  const action = observation.action ? [`  > ${actionWords(observation.action)}`] : [];
  return writeLine(stdout, [heading, ...action, ...lines].join('\n'));
}
