import type { Context } from 'hono';
import { z } from 'zod';
import { validatedArgument } from '../../model/input/validate.js';

export const Count = z.number().int().min(0);

/** A request's query. A parameter that is empty counts as absent. */
export function queryOf<Shape extends z.ZodRawShape>(context: Context, shape: Shape): z.output<z.ZodObject<Shape>> {
  const given = Object.entries(context.req.query()).filter(([, value]) => value !== '');
  return validatedArgument(z.object(shape), Object.fromEntries(given), 'query');
}
