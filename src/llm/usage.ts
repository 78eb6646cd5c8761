import type { Usage } from '../../model/eval.js';

/** Null if no request reported any. */
export function totalUsage(usages: readonly (Usage | null)[]): Usage | null {
  const known = usages.filter((usage) => usage !== null);
  const sum = (field: keyof Usage): number => known.reduce((total, usage) => total + (usage[field] ?? 0), 0);
  if (known.length === 0) return null;
  const written = sum('cache_write_tokens');
  return {
    input_tokens: sum('input_tokens'),
    cached_input_tokens: sum('cached_input_tokens'),
    ...(written > 0 && { cache_write_tokens: written }),
    output_tokens: sum('output_tokens'),
  };
}

export function usageWords({ input_tokens, cached_input_tokens, cache_write_tokens, output_tokens }: Usage): string {
  const written = cache_write_tokens ? `, ${cache_write_tokens} written to the cache` : '';
  return `${input_tokens} input tokens (${cached_input_tokens} cached${written}), ${output_tokens} output tokens`;
}
