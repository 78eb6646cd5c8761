import { checkedSecrets, type NamedSecret } from '../../model/secrets/named.js';
import { type MaskPattern, patternOf } from '../../model/secrets/patterns.js';
import { readSecrets } from '../../sources/read-secrets.js';
import type { SessionOptions } from '../session-options.js';

export type MaskingOptions = Pick<SessionOptions, 'secrets' | 'secretsFile' | 'namedSecrets' | 'maskPatterns'>;

/** What a session keeps from its reader. */
export interface Masking {
  values: readonly string[];
  named: readonly NamedSecret[];
  patterns: readonly MaskPattern[];
}

/** Reads and checks the options, so that a mistake in them is found before a browser is started. */
export function maskingOf({ secrets = [], secretsFile, namedSecrets, maskPatterns = [] }: MaskingOptions): Masking {
  const named = [secretsFile === undefined ? undefined : readSecrets(secretsFile), namedSecrets].flatMap(
    checkedSecrets,
  );
  return {
    values: secrets,
    named: [...new Map(named.map((it) => [it.name, it])).values()],
    patterns: [maskPatterns].flat().map(patternOf),
  };
}
