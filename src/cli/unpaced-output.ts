import type { Writable } from 'node:stream';

const MAX_UNREAD_BYTES = 16 * 2 ** 20;

/** Output whose source cannot be slowed. While its reader is far behind, steps are left out, and counted. */
export class UnpacedOutput {
  #skipped = 0;

  constructor(
    private readonly stream: Pick<Writable, 'writableLength'>,
    private readonly warn: (message: string) => void,
  ) {}

  get hasRoom(): boolean {
    return this.stream.writableLength < MAX_UNREAD_BYTES;
  }

  /** Whether to print the step that has just come. */
  admits(): boolean {
    const { hasRoom } = this;
    if (hasRoom) this.reportSkipped();
    else this.#skipped++;
    return hasRoom;
  }

  reportSkipped(): void {
    if (this.#skipped > 0) this.warn(`steps not printed, since the output was not being read: ${this.#skipped}`);
    this.#skipped = 0;
  }
}
