import { z } from 'zod';
import type { FieldPath } from './json.js';
import { laterKeys } from './later-keys.js';
import { likelyMeant } from './suggest.js';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Unknown keys pass through, so a typo in an optional one would go unnoticed: finds one that resembles an absent key. */
export function misspeltKey(
  schema: z.core.$ZodType,
  value: unknown,
  field: FieldPath = [],
): { field: FieldPath; meant: string } | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return misspeltKey(schema.unwrap(), value, field);
  }
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      const found = misspeltKey(schema.element, item, [...field, index]);
      if (found) return found;
    }
  }
  if (!(schema instanceof z.ZodObject && isRecord(value))) return undefined;
  for (const [key, item] of Object.entries(value)) {
    if (Object.hasOwn(schema.shape, key)) {
      const found = typeof item === 'object' && misspeltKey(schema.shape[key], item, [...field, key]);
      if (found) return found;
    } else {
      const absent = Object.keys(schema.shape).filter(
        (known) => !(known in value || laterKeys.has(schema.shape[known])),
      );
      const meant = likelyMeant(key, absent);
      if (meant) return { field: [...field, key], meant };
    }
  }
  return undefined;
}
