import { TEXT_FIELDS } from '../../model/secrets/page-texts.js';
import type { Secrets } from '../../model/secrets/secrets.js';
import type { NodeFields } from '../../model/tree.js';
import type { RawNode } from './raw-tree.js';

interface Masking {
  fields: NodeFields;
  masked: NodeFields;
}

/** Masks the nodes of a tree so that a masked field changes when the page's does, and only then. */
export class NodeMasks {
  /** The nodes whose text, as the page shows it, holds a secret. */
  readonly exposing = new WeakSet<RawNode>();
  /** The masked name of each node that shows a part of a secret. */
  readonly #pieces = new WeakMap<RawNode, string>();
  readonly #last = new WeakMap<RawNode, Masking>();

  constructor(private readonly secrets: Secrets) {}

  /** Call before the node's children are masked. */
  findPieces({ content: siblings, fields }: RawNode): void {
    if (!this.secrets.any || !siblings.some(({ dirty }) => dirty)) return;
    const pieces = this.secrets.piecesAmong(siblings, fields.inline === true);
    for (const [place, raw] of siblings.entries()) {
      const mask = pieces.get(place);
      if (mask) this.#pieces.set(raw, mask);
      else this.#pieces.delete(raw);
    }
  }

  masked(raw: RawNode): NodeFields {
    const { fields } = raw;
    const last = this.#last.get(raw);
    const piece = this.#pieces.get(raw);
    let masked = this.secrets.maskAll(piece ? { ...fields, name: piece } : fields);
    // A dialog or a failure may have cut the typing of a match short.
    if (this.secrets.matches.any && fields.value !== undefined) {
      const value = this.secrets.maskPassing(fields.value);
      if (value !== masked.value) masked = { ...masked, value };
    }
    const secret = raw.secret ? fields.value : undefined;
    if (secret !== undefined) {
      this.secrets.noteEdit(last?.fields.value ?? secret, secret);
      masked = { ...masked, value: this.secrets.add(secret) };
    }
    if (last && (masked !== fields || last.masked !== last.fields)) {
      const followed = this.#following(last, fields, masked);
      // A field that has only now turned out to be secret does not keep its value in clear.
      const wasClear = secret !== undefined && last.fields.value === secret && last.masked.value === secret;
      masked = wasClear ? { ...followed, value: masked.value } : followed;
    }
    this.#last.set(raw, { fields, masked });
    const showsValue =
      (raw.secret || masked.value !== fields.value) && fields.value && fields.input_type !== 'password';
    const showsOptions = fields.role === 'listbox' && String(masked.options) !== String(fields.options);
    if (showsValue || showsOptions || masked.name !== fields.name || masked.placeholder !== fields.placeholder)
      this.exposing.add(raw);
    else this.exposing.delete(raw);
    return masked;
  }

  /** A text that is as it was keeps the form that it had, and one that is not gets another. */
  #following(last: Masking, fields: NodeFields, masked: NodeFields): NodeFields {
    const result = { ...masked };
    for (const field of TEXT_FIELDS) {
      const [was, now] = [last.masked[field], masked[field]];
      if (now === undefined) continue;
      if (String(last.fields[field]) === String(fields[field]) && was !== undefined)
        Object.assign(result, { [field]: was });
      else if (typeof now === 'string' && now === was) Object.assign(result, { [field]: this.secrets.remask(now) });
    }
    return result;
  }
}
