import { buffer } from 'node:stream/consumers';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { InputError, messageOf } from '../../../model/errors.js';
import { printable, quoted } from '../../../model/text.js';

const MIB = 2 ** 20;
const MAX_ENTRIES = 200_000;
const MAX_ENTRY_MIB = 512;
const MAX_TOTAL_MIB = 8192;

/**
 * A zip file whose entries are read where they are, so that no name in it ever becomes a path. yauzl refuses a name
 * that leads out of the archive, and an entry that unpacks to more than it declared.
 */
export class Archive {
  private constructor(
    readonly file: string,
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(file: string): Promise<Archive> {
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(file, { autoClose: false });
      return new Archive(file, zip, await entriesOf(zip));
    } catch (cause) {
      zip?.close();
      throw new InputError(`${file}: cannot read the archive: ${printable(messageOf(cause))}`, { cause });
    }
  }

  namesEnding(suffix: string): string[] {
    return [...this.entries.keys()].filter((name) => name.endsWith(suffix) && !name.includes('/')).sort();
  }

  /** For messages. */
  placeOf(name: string): string {
    return `${this.file}/${printable(name)}`;
  }

  async *chunksOf(name: string): AsyncGenerator<Uint8Array> {
    const entry = this.entries.get(name);
    if (!entry) throw new InputError(`${this.file}: the archive has no entry ${quoted(name, 200)}`);
    try {
      yield* await this.zip.openReadStreamPromise(entry);
    } catch (cause) {
      throw new InputError(`${this.placeOf(name)}: the entry is damaged: ${messageOf(cause)}`, { cause });
    }
  }

  read(name: string): Promise<Buffer> {
    return buffer(this.chunksOf(name));
  }

  close(): void {
    this.zip.close();
  }
}

async function entriesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} entries`);
  const entries = new Map<string, Entry>();
  let total = 0;
  for await (const entry of zip.eachEntry()) {
    const { fileName, uncompressedSize } = entry;
    total += uncompressedSize;
    if (uncompressedSize > MAX_ENTRY_MIB * MIB)
      throw new Error(`${quoted(fileName, 200)} unpacks to more than ${MAX_ENTRY_MIB} MiB`);
    if (total > MAX_TOTAL_MIB * MIB) throw new Error(`it unpacks to more than ${MAX_TOTAL_MIB / 1024} GiB`);
    entries.set(fileName, entry);
  }
  return entries;
}
