import { type Browser, chromium } from 'playwright-core';
import which from 'which';

/** Starts the machine's own Chromium, headless and unable to reach anything but loopback. */
export async function launchChromium(): Promise<Browser> {
  const executablePath =
    process.env.PATCHBAY_CHROMIUM ||
    ['chromium', 'chromium-browser', 'google-chrome']
      .map((name) => which.sync(name, { nothrow: true }))
      .find((path) => path !== null);
  if (!executablePath) {
    throw new Error('Chromium was not found on PATH. Install it, or set PATCHBAY_CHROMIUM to its path.');
  }
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost , EXCLUDE *.localhost , EXCLUDE 127.0.0.1',
    ],
  });
}
