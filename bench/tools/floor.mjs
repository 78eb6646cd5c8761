// The least that any tool which checks pixels must do: a raw CDP click, then one decoded screenshot.
import sharp from 'sharp';
import { connectToTab, evaluate, navigate } from '../rig/chromium.mjs';

const centreOfButton = (name) => `{
  const button = [...document.querySelectorAll('button')].find((it) => it.textContent === ${JSON.stringify(name)});
  const { x, y, width, height } = button.getBoundingClientRect();
  ({ x: x + width / 2, y: y + height / 2 });
}`;

export async function floor(browser) {
  const tab = await connectToTab(browser);
  async function look() {
    const { data } = await tab.Page.captureScreenshot({ optimizeForSpeed: true });
    await sharp(Buffer.from(data, 'base64')).raw().toBuffer();
    return {};
  }
  return {
    open: (url) => navigate(tab, url).then(look),
    refOf: (_view, name) => evaluate(tab, centreOfButton(name)),
    async clickAndLook(point) {
      for (const type of ['mousePressed', 'mouseReleased'])
        await tab.Input.dispatchMouseEvent({ type, ...point, button: 'left', clickCount: 1 });
      return look();
    },
    close: () => tab.close(),
  };
}
