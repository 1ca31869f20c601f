import { chromium } from 'playwright-core';
import { CHROMIUM } from './machine';

/** What WebGPU needs to show a canvas with no GPU. */
const PRESENTING = [
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

const browsers = [];
afterEach(() => Promise.all(browsers.splice(0).map((browser) => browser.close())));

/** Opens a page in headless Chromium. `errors` fills with what the page reports. */
export async function open(url, { webgpu = false, canvas = false } = {}) {
  const flags = webgpu
    ? ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', ...(canvas ? PRESENTING : [])]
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
