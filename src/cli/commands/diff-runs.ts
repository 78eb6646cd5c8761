import path from 'node:path';
import { firstValueFrom } from 'rxjs';
import { diffRuns } from '../../../operators/diff-runs/index.js';
import { fromRun } from '../../../sources/run/from-run.js';
import type { ComparisonFlags } from '../comparison-flags.js';
import { printComparison } from '../print-comparison.js';
import { failWith, warn } from '../report.js';

export async function diffSavedRuns(
  a: string,
  b: string,
  flags: ComparisonFlags & { exitCode?: boolean },
): Promise<void> {
  const read = (folder: string) => fromRun(folder, { onWarning: warn });
  const compare = () => firstValueFrom(read(a).pipe(diffRuns(read(b), { ignore: flags.ignore })));
  const { equal } = await printComparison(compare, flags, path.basename(a));
  if (!equal && flags.exitCode) failWith(1);
}
