import { chromium } from 'playwright';
import { findChromium } from '../../dist/src/browser/find-chromium.js';

/** A Chromium that can resolve nothing but loopback. */
export async function launch() {
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath: await findChromium(), args });
}
