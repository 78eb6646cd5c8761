// Acts for a peer where the target is a selector, or one that it has no ref or tool for. Only its seeing is judged.
import { chromium } from 'playwright';

const ACTION_MS = 10_000;

export const isSelector = (target) => /^(css|role)=/.test(target);

const ACTIONS = {
  click: ({ element }) => element.click(),
  hover: ({ element }) => element.hover(),
  type: ({ element, text }) => element.fill(text),
  select: ({ element, text }) => element.selectOption(text),
  press: ({ page, element, key }) => (element ?? page.keyboard).press(key),
  goto: ({ page, url }) => page.goto(url),
  wait: ({ page, amount }) => page.waitForTimeout(amount),
  async scroll({ page, element, amount }) {
    if (!element) return page.evaluate((top) => scrollBy({ top, behavior: 'instant' }), amount);
    await element.hover();
    await page.mouse.wheel(0, amount);
  },
};

/** Resolves to why the action failed, if it did. It stays connected only while it acts. */
export async function actInstead({ url }, action) {
  const browser = await chromium.connectOverCDP(url);
  try {
    const [page] = browser.contexts()[0].pages();
    page.setDefaultTimeout(ACTION_MS);
    await ACTIONS[action.type]({ ...action, page, element: action.target && (await locate(page, action.target)) });
  } catch (error) {
    return error.message.split('\n')[0];
  } finally {
    await browser.close();
  }
}

async function locate(page, target) {
  const within = (frame) => frame.locator(isSelector(target) ? target : `text=${target}`).first();
  for (const frame of page.frames()) if (await within(frame).count()) return within(frame);
  return within(page);
}
