// Somebody's Playwright agent, doing the checkout task. With `paced` it waits for a line on stdin before each action.
import { createInterface } from 'node:readline';
import { chromium } from 'playwright';

const [endpoint, url, pace] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(endpoint);
const [page] = browser.contexts()[0].pages();
const lines = pace === 'paced' ? createInterface(process.stdin)[Symbol.asyncIterator]() : undefined;
for (const action of [
  () => page.goto(url),
  () => page.getByRole('button', { name: 'Continue to payment' }).click(),
  () => page.getByLabel('Email').fill('kim@example.com'),
  () => page.getByRole('button', { name: 'Refresh chart' }).click(),
  () => page.getByRole('button', { name: 'Continue to payment' }).click(),
]) {
  await lines?.next();
  await action();
}
await lines?.next();
await browser.close();
