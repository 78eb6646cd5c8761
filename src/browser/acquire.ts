import { z } from 'zod';
import { InputError } from '../../model/errors.js';
import { validatedArgument } from '../../model/input/validate.js';
import { Endpoint } from '../../sources/cdp/endpoint.js';
import type { SessionOptions } from '../session-options.js';
import { withAgentBrowser } from './agent-browser/index.js';
import { browserbase } from './browserbase.js';
import { refuseLaunchOptions } from './check-options.js';
import { connect } from './connect.js';
import { FenceRules, raiseFence } from './fence/index.js';
import { launch } from './launch.js';
import { type BrowserRuntime, displayOf } from './runtime.js';

const Choices = z.object({
  runtime: z.enum(['local', 'browserbase']).optional(),
  browser: z.enum(['playwright', 'agent-browser']).optional(),
});

/** The browser that the options ask for. */
export function acquire(options: SessionOptions): Promise<BrowserRuntime> {
  const { runtime, browser } = validatedArgument(
    Choices,
    { runtime: options.runtime, browser: options.browser },
    'the options',
  );
  const { cdp, viewport } = options;
  if (cdp !== undefined && runtime === 'browserbase')
    throw new InputError('a CDP address and the browserbase runtime name two browsers: give one');
  const reach = async (): Promise<BrowserRuntime> => {
    if (cdp === undefined && runtime !== 'browserbase') return launch({ ...options, browser });
    refuseLaunchOptions(options, cdp === undefined ? "Browserbase's browser" : 'a running browser', 'allowedFiles');
    const rules = FenceRules.of(options);
    const reached = await (cdp === undefined
      ? browserbase(displayOf(options).viewport, rules)
      : connect(new Endpoint(cdp), viewport));
    try {
      return { ...reached, fence: rules && (await raiseFence(reached.page, rules)) };
    } catch (error) {
      await reached.release();
      throw error;
    }
  };
  return browser === 'agent-browser' ? withAgentBrowser(reach) : reach();
}
