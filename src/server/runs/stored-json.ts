import fs from 'node:fs/promises';
import type { z } from 'zod';
import { validated } from '../../../model/input/validate.js';
import { readJson } from '../../../sources/files.js';
import { stampOf } from './confined.js';

/** What a schema keeps of a JSON file, which is read again only when it has changed. */
export class StoredJson<Value> {
  value: Value | undefined;
  version = '';

  constructor(private readonly schema: z.ZodType<Value>) {}

  async refresh(file: string | undefined): Promise<void> {
    const version = file === undefined ? '' : stampOf(await fs.stat(file));
    if (version === this.version) return;
    try {
      this.value = file === undefined ? undefined : validated(this.schema, await readJson(file));
      this.version = version;
    } catch (error) {
      this.value = undefined;
      this.version = '';
      throw error;
    }
  }
}
