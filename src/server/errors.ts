import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError } from '../../model/errors.js';
import { RunInUse } from '../../sinks/run-folder/run-locks.js';
import { ModelUnavailable, NoAnswer } from '../llm/errors.js';

export function notFound(message: string): HTTPException {
  return new HTTPException(404, { message });
}

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof ModelUnavailable || error instanceof NoAnswer) return 502;
  if (error instanceof RunInUse) return 409;
  return error instanceof InputError ? 400 : 500;
}
