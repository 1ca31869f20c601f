import { chromium } from 'playwright-core';
import { CHROMIUM } from './machine';

const browsers = [];
afterEach(() => Promise.all(browsers.splice(0).map((browser) => browser.close())));

/** Opens a page in headless Chromium. `errors` fills with what the page reports. */
export async function open(url, { webgpu = false } = {}) {
  const flags = webgpu
    ? ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']
    : ['--disable-gpu'];
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [...flags, '--disable-quic'],
  });
  browsers.push(browser);
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}
