import type { Command } from 'commander';
import type { SnapshotOptions } from '../../diff/snapshot.js';
import { type CallFlags, callSession, withCallFlags } from '../session-call.js';
import { withSnapshotFlags } from '../snapshot-flags.js';

export function define(command: Command): void {
  withCallFlags(withSnapshotFlags(command)).action((flags: CallFlags & SnapshotOptions) =>
    callSession({ command: 'snapshot', options: flags }, flags),
  );
}
