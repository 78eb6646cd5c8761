import { randomUUID } from 'node:crypto';
import { causes, probe } from '#page-scripts';
import type { ProbeSettings } from '../probe/protocol.js';

export interface PageScripts extends ProbeSettings {
  /** The name of the isolated world. */
  world: string;
  probe: string;
  /** For the page's own world; absent when it is to be left alone. */
  causes: string | undefined;
}

/** The names are new each time, so that two sessions can watch one page and a page cannot guess them. */
export function pageScripts(watchTimers: boolean, watchInput: boolean): PageScripts {
  const channel = randomUUID();
  const settings = { channel, watchInput, binding: `send_${channel.slice(0, 8)}` };
  return {
    ...settings,
    world: `browserdelta-${randomUUID()}`,
    probe: installing(probe, settings),
    causes: watchTimers ? installing(causes, channel) : undefined,
  };
}

function installing(bundle: string, argument: unknown): string {
  return `(() => {\n${bundle}\nscript.install(${JSON.stringify(argument)});\n})()`;
}
