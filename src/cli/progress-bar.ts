import type { WriteStream } from 'node:tty';
import { clipped, printable } from '../../model/text.js';

const WIDTH = 20;
const ERASE_LINE = '\r\u001b[K';

/** One line that redraws itself. Off a terminal it prints nothing, so logs stay clean. */
export class ProgressBar {
  #isDrawn = false;

  constructor(private readonly stream: Pick<WriteStream, 'isTTY' | 'columns' | 'write'> = process.stderr) {}

  show(done: number, total: number, label: string): void {
    if (!this.stream.isTTY) return;
    const filled = Math.min(WIDTH, Math.floor((WIDTH * done) / Math.max(1, total)));
    const line = `[${'#'.repeat(filled).padEnd(WIDTH, '-')}] ${done}/${total} ${printable(label)}`;
    // A line that wraps cannot be redrawn.
    this.stream.write(ERASE_LINE + clipped(line, (this.stream.columns || 80) - 2));
    this.#isDrawn = true;
  }

  /** Call it before printing anything else. */
  clear(): void {
    if (this.#isDrawn) this.stream.write(ERASE_LINE);
    this.#isDrawn = false;
  }
}
