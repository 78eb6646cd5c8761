import { InputError } from '../../../model/errors.js';
import { quoted } from '../../../model/text.js';

/** A scheme, a host and a port, none of them left to a default. A host may begin with `*.`. */
export interface Origin {
  isSecure: boolean;
  host: string;
  port: number;
}

const WEB_SCHEME = /^(?:http|ws)(s?):$/;
/** Nothing that means more in one of Chromium's lists, where these hosts end up. */
const HOST = /^(?:(?:\*\.)?[\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:]+\])$/;

/** A WebSocket's origin is that of the page at the same place. */
export function originOf({ protocol, hostname, port }: URL): Origin | undefined {
  const scheme = WEB_SCHEME.exec(protocol);
  if (!scheme) return undefined;
  const isSecure = scheme[1] === 's';
  return { isSecure, host: hostname, port: Number(port || (isSecure ? 443 : 80)) };
}

export function parseOrigin(text: string): Origin {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const origin = url && originOf(url);
  const refusal = (why: string): InputError =>
    new InputError(`${quoted(text.replace(/\/\/.*@/s, '//'), 100)} is no origin to allow: ${why}`);
  if (!origin || !HOST.test(origin.host))
    throw refusal('expected one such as https://example.com, https://*.example.com or http://localhost:3000');
  if (url.href !== `${url.origin}/`) throw refusal(`the fence knows only whole origins, such as ${url.origin}`);
  return origin;
}

/** `*.example.com` stands for every host under that one, and not for itself. */
export function matchesHost(pattern: string, host: string): boolean {
  return pattern.startsWith('*.') ? host.endsWith(pattern.slice(1)) : host === pattern;
}

/** Without `isSecure` either will do: a tunnel does not say what it is for. */
export function isAmong(
  origins: readonly Origin[],
  { isSecure, host, port }: Omit<Origin, 'isSecure'> & Partial<Origin>,
): boolean {
  return origins.some(
    (it) => matchesHost(it.host, host) && it.port === port && it.isSecure === (isSecure ?? it.isSecure),
  );
}
