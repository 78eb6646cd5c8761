import fs from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { BrowserContext } from 'playwright';
import { InputError, messageOf } from '../../model/errors.js';
import { type Lock, tryLock } from '../../sinks/files/lock.js';
import { ignoreFailure, within } from '../../sources/browser/deadline.js';
import type { SessionOptions } from '../session-options.js';
import { StateFile, type StorageState } from './state-file.js';

/** A page that is stuck never hands over its storage. */
const READ_MS = 10_000;
/** Chromium drops a profile's session cookies, which is what many logins are, and is slow to write the others. */
const PROFILE_COOKIES = 'browserdelta-cookies.json';
const PROFILE_LOCK = 'browserdelta.lock';

/** What carries a login from one session to the next: a storage state file, or a profile folder. */
export class Logins {
  readonly #inTurn = pLimit(1);
  /** Set once the file is in it. Until then there is nothing to write back. */
  #context: BrowserContext | undefined;

  private constructor(
    private readonly file: StateFile,
    readonly profile?: { folder: string; lock: Lock },
  ) {}

  static async open({ profile, storageState }: SessionOptions): Promise<Logins | undefined> {
    if (storageState !== undefined) return new Logins(await StateFile.open(storageState));
    if (profile === undefined) return undefined;
    const folder = path.resolve(profile);
    const lock = await fs
      .mkdir(folder, { recursive: true, mode: 0o700 })
      .then(() => tryLock(path.join(folder, PROFILE_LOCK)))
      .catch((cause: unknown) => {
        throw new InputError(`cannot keep a profile in ${profile}: ${messageOf(cause).split(',')[0]}`, { cause });
      });
    if (!lock) throw new InputError(`the profile ${profile} is in use: close its session, or name another folder`);
    try {
      return new Logins(await StateFile.open(path.join(folder, PROFILE_COOKIES)), { folder, lock });
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  async restore(context: BrowserContext): Promise<void> {
    const { state, path: file } = this.file;
    await (this.profile ? context.addCookies(state.cookies) : context.setStorageState(state)).catch(
      (cause: unknown) => {
        const reason = messageOf(cause).replace(/^browserContext\.\w+: (Error setting storage state:\s*)?/, '');
        throw new InputError(`${file}: ${reason.split('\n')[0]}`, { cause });
      },
    );
    this.#context = context;
  }

  /** Writes the cookies if they have changed, so that a login outlives a kill. A failure is met again by `save`. */
  readonly saveCookies = (): void => {
    if (this.#inTurn.pendingCount > 0) return;
    this.#inTurn(async () => {
      const cookies = await this.#cookies();
      if (cookies && !isDeepStrictEqual(cookies, this.file.state.cookies)) await this.file.write({ cookies });
    }).catch(ignoreFailure);
  };

  /** To be called just before the browser closes. One that has crashed leaves the file as it is. */
  save(): Promise<void> {
    return this.#inTurn(async () => {
      const cookies = await this.#cookies();
      if (!cookies) return;
      const state = this.profile ? { cookies: cookies.filter(({ expires }) => expires < 0) } : await this.#wholeState();
      if (!state) process.emitWarning(`a page did not hand over its storage: ${this.file.path} has only its cookies`);
      this.#context = undefined;
      await this.file.write(state ?? { cookies });
    });
  }

  async #cookies(): Promise<StorageState['cookies'] | undefined> {
    return this.#context && within(READ_MS, this.#context.cookies());
  }

  async #wholeState(): Promise<StorageState | undefined> {
    return this.#context && within(READ_MS, this.#context.storageState({ indexedDB: true }));
  }
}
