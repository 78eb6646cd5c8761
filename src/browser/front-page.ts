import type { Protocol } from 'devtools-protocol';
import type { Browser, Page } from 'playwright';

/**
 * The page of a tab that is in front of its window, if the browser says which that is. The pages cannot be asked:
 * Playwright makes each believe that it is visible and has the focus.
 */
export async function frontPage(browser: Browser, pages: readonly Page[]): Promise<Page | undefined> {
  const inFront = await frontTargets(browser);
  for (const page of pages) {
    const session = await page.context().newCDPSession(page);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    // Detaching waits for the page, which may be busy.
    session.detach().catch(() => {});
    if (inFront.has(targetInfo.targetId)) return page;
  }
  return undefined;
}

async function frontTargets(browser: Browser): Promise<Set<string>> {
  const session = await browser.newBrowserCDPSession();
  try {
    const pages = new Set<string>();
    // A tab is a target of its own, and names its page only by attaching to it.
    session.on('Target.attachedToTarget', ({ targetInfo }) => pages.add(targetInfo.targetId));
    const { targetInfos } = await session.send('Target.getTargets', { filter: [{ type: 'tab' }] });
    for (const { targetId, embedderData } of targetInfos as Protocol.Target.TargetInfo[]) {
      if (!embedderData?.tabActive) continue;
      const filter = [{ type: 'page' }];
      await session.send('Target.autoAttachRelated', { targetId, waitForDebuggerOnStart: false, filter });
    }
    return pages;
  } finally {
    await session.detach();
  }
}
