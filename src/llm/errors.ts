import { BrowserDeltaError } from '../../model/errors.js';
import type { Usage } from '../../model/eval.js';

/** No request can succeed: the server is out of reach, or refuses the key or the model. */
export class ModelUnavailable extends BrowserDeltaError {
  override name = 'ModelUnavailable';
}

/** One request got no usable answer. It may still have been charged for. */
export class NoAnswer extends BrowserDeltaError {
  override name = 'NoAnswer';

  constructor(
    message: string,
    readonly usage: Usage | null = null,
  ) {
    super(message);
  }
}

/** The server dropped the schema. Asking again may help, since the model is then told it in words. */
export class SchemaIgnored extends NoAnswer {}
