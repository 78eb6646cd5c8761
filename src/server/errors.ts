import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError } from '../../model/errors.js';
import { ModelUnavailable } from '../llm/errors.js';

export function notFound(message: string): HTTPException {
  return new HTTPException(404, { message });
}

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof ModelUnavailable) return 502;
  return error instanceof InputError ? 400 : 500;
}
