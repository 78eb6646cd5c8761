import type { Command } from 'commander';
import { type CallFlags, callSession, withCallFlags } from '../session-call.js';

export function define(command: Command): void {
  withCallFlags(command).action((flags: CallFlags) => callSession({ command: 'close' }, flags));
}
