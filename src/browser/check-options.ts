// What is wrong with the options for a browser, found before one is started or paid for.
import { z } from 'zod';
import { InputError } from '../../model/errors.js';
import { validatedArgument } from '../../model/input/validate.js';
import { quoted } from '../../model/text.js';
import type { SessionOptions } from '../session-options.js';

const Place = z.string().min(1, 'expected a path').optional();
const Places = z.object({ profile: Place, storageState: Place, downloadsDir: Place });

/** What can be set only as a browser starts, in words that fit both a flag and an option. */
const SET_AT_LAUNCH = {
  profile: 'a profile',
  storageState: 'a storage state',
  allowedOrigins: 'allowed origins',
  allowedFiles: 'allowed files',
  downloadsDir: 'a downloads folder',
};

/** `browser` names one that is not ours to launch. `possible` are the options that work in it all the same. */
export function refuseLaunchOptions(
  options: SessionOptions,
  browser: string,
  possible: keyof typeof SET_AT_LAUNCH,
): void {
  const given = [
    ...Object.entries(SET_AT_LAUNCH).flatMap(([name, words]) =>
      name !== possible && Reflect.get(options, name) != null ? words : [],
    ),
    ...Object.entries(options.contextOptions ?? {}).flatMap(([name, value]) => (value === undefined ? [] : name)),
  ];
  if (given.length > 0)
    throw new InputError(`${given.join(', ')} cannot be set for ${browser}, only for one that browserdelta launches`);
}

export function checkLaunchOptions(options: SessionOptions): void {
  const { profile, storageState, downloadsDir, allowedOrigins, contextOptions = {} } = options;
  validatedArgument(Places, { profile, storageState, downloadsDir }, 'the options');
  const { locale, timezoneId, proxy, clientCertificates, acceptDownloads } = contextOptions;
  if ([profile, storageState, contextOptions.storageState].filter((it) => it !== undefined).length > 1)
    throw new InputError('a profile and a storage state each hold the logins: give one of them, once');
  if (allowedOrigins && clientCertificates?.length)
    throw new InputError('clientCertificates cannot go with allowed origins: Playwright would connect past the fence');
  if (downloadsDir !== undefined && acceptDownloads === false)
    throw new InputError('a downloads folder cannot go with acceptDownloads: false');
  if (locale !== undefined && !succeeds(() => new Intl.Locale(locale)))
    throw new InputError(`${quoted(locale, 60)} is no locale: expected one such as de-DE`);
  if (timezoneId !== undefined && !succeeds(() => new Intl.DateTimeFormat('en', { timeZone: timezoneId })))
    throw new InputError(`${quoted(timezoneId, 60)} is no time zone: expected one such as Europe/Berlin`);
  if (proxy && !/^(?:(?:https?|socks[45]):\/\/)?[^/]+\/?$/i.test(proxy.server ?? ''))
    throw new InputError('a proxy is http://, https://, socks4:// or socks5://, with a host and a port');
  if (proxy?.username && /^socks/i.test(proxy.server))
    throw new InputError('Chromium cannot sign in to a SOCKS proxy: use one without a password, or an HTTP proxy');
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
