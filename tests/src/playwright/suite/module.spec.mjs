import test, { devices, expect } from 'browserdelta/playwright';

test.use({ viewport: devices['Pixel 7'].viewport });

test('from an ES module, with the rest of Playwright Test', async ({ page }) => {
  await page.setContent('<button onclick="this.after(innerWidth)">Width</button>');
  await page.click('button');
  await expect(page).toHaveChanged({ added: '412' });
});
