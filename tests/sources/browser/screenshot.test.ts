import { expect, it, vi } from 'vitest';
import { screenshot } from '../../../sources/browser/screencast.js';

const REFUSED = new Error('Protocol error (Page.captureScreenshot): Unable to capture screenshot');
const VIEWPORT = { clientWidth: 640, clientHeight: 360 };

const sessionWith = (capture): any => ({
  send: async (method: string) =>
    method === 'Page.captureScreenshot' ? capture() : { cssVisualViewport: VIEWPORT, cssLayoutViewport: VIEWPORT },
});

it('asks again for a screenshot that Chromium was not ready to take', async () => {
  const capture = vi.fn().mockRejectedValueOnce(REFUSED).mockResolvedValue({ data: 'cG5n' });
  expect(await screenshot(sessionWith(capture))).toEqual({ base64: 'cG5n' });
});

it.each([
  [REFUSED, 5],
  [new Error('Target closed'), 1],
])('gives up on %s after %i tries', async (error, tries) => {
  const capture = vi.fn().mockRejectedValue(error);
  await expect(screenshot(sessionWith(capture))).rejects.toBe(error);
  expect(capture).toHaveBeenCalledTimes(tries);
});
