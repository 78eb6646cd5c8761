import { closest } from 'fastest-levenshtein';
import { likelyMeant } from '../../model/input/suggest.js';
import { quoted } from '../../model/text.js';
import type { SessionOptions } from '../session-options.js';

/** Who takes each option. The type keeps this complete. */
const TAKEN_BY: Record<keyof SessionOptions, 'openSession' | 'both'> = {
  url: 'both',
  cdp: 'openSession',
  runtime: 'openSession',
  browser: 'openSession',
  headless: 'openSession',
  viewport: 'openSession',
  deviceScaleFactor: 'openSession',
  profile: 'openSession',
  storageState: 'openSession',
  contextOptions: 'openSession',
  downloadsDir: 'both',
  allowedOrigins: 'openSession',
  allowedFiles: 'openSession',
  through: 'both',
  runId: 'both',
  runsDir: 'both',
  force: 'both',
  metadata: 'both',
  secrets: 'both',
  secretsFile: 'both',
  namedSecrets: 'both',
  maskPatterns: 'both',
  model: 'both',
  maxTokens: 'both',
  memoryTokens: 'both',
  ocr: 'both',
  settleCapMs: 'both',
  watchTimers: 'both',
  signal: 'both',
};

/** A misspelt `secrets` would otherwise protect nothing, in silence. No value is printed, since it may be one. */
export function warnOfUnknownOptions(caller: 'openSession' | 'attach', options: object): void {
  const known = Object.entries(TAKEN_BY).flatMap(([name, taker]) => (taker === 'both' || taker === caller ? name : []));
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    const hint = Object.hasOwn(TAKEN_BY, name)
      ? 'the browser and its screen are yours to set'
      : `the nearest that it knows is "${likelyMeant(name, known) ?? nearest(name, known)}"`;
    process.emitWarning(`${caller} ignores the option ${quoted(name, 60)}: ${hint}`);
  }
}

/** `settleCap` is nearer to `settleCapMs`, and `startUrl` to `url`, than a count of edits may say. */
function nearest(name: string, known: string[]): string {
  const holds = (whole: string, part: string): boolean => whole.toLowerCase().includes(part.toLowerCase());
  const related = known.filter((it) => holds(it, name) || holds(name, it));
  return closest(name, related.length > 0 ? related : known);
}
