// Each example as its user runs it, with Superstep linked as its package.json says.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { eventually, example } from '../support/apps';
import { open } from '../support/browser';
import { app as appWith, root, testWith } from '../support/machine';

const AUTOMATIC = { SUPERSTEP_DEVICE: undefined, SUPERSTEP_DISABLE: 'vulkan,webgpu' };
const says = (page, text) =>
  eventually(async () => expect(await page.textContent('[role=status]')).toMatch(text));

describe('photo', () => {
  const [width, height] = [37, 21];
  const data = Buffer.from(
    Array.from({ length: 4 * width * height }, (_, i) => (i % 4 === 3 ? 255 : (i * 7919) % 256)),
  );

  function filtered({ blur, colour, vignette }) {
    const clamp = (value, most) => Math.min(Math.max(value, 0), most);
    const place = (i) => [(i >> 2) % width, Math.floor(i / 4 / width), i % 4];
    const mean = (from, dx, dy) =>
      from.map((_, i) => {
        const [x, y, k] = place(i);
        let sum = 0;
        for (let step = -blur; step <= blur; step++)
          sum +=
            from[
              4 * (clamp(y + step * dy, height - 1) * width + clamp(x + step * dx, width - 1)) + k
            ];
        return Math.round(sum / (2 * blur + 1));
      });
    return mean(mean([...data], 1, 0), 0, 1).map((value, i, all) => {
      const [x, y, k] = place(i);
      const grey = 0.299 * all[i - k] + 0.587 * all[i - k + 1] + 0.114 * all[i - k + 2];
      const light = 1 - 2 * vignette * ((x / width - 0.5) ** 2 + (y / height - 0.5) ** 2);
      return k === 3 ? value : clamp(light * (grey + colour * (value - grey)), 255);
    });
  }

  const drop = (page, name, bytes) =>
    page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      [name, [...bytes]],
    );
  const shows = (page, settings) =>
    eventually(async () => {
      const shown = await page.$eval('canvas', (canvas) => [
        ...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data,
      ]);
      expect(
        Math.max(...filtered(settings).map((value, i) => Math.abs(value - shown[i]))),
      ).toBeLessThan(0.51);
    });

  testWith('chromium')('filters a dropped photo, and follows the sliders', async () => {
    const { page, errors } = await open(
      await example('photo').serve('npm start -- --host 127.0.0.1'),
    );
    await drop(page, 'photo.png', PNG.sync.write({ width, height, data }));
    await says(page, /37 × 21 in \d+ ms on wasm/);
    await shows(page, { blur: 0, colour: 1, vignette: 0.5 });
    const settings = { blur: 3, colour: 1.75, vignette: 0.9 };
    for (const [name, value] of Object.entries(settings))
      await page.fill(`[name=${name}]`, `${value}`);
    await shows(page, settings);
    await drop(page, 'notes.txt', Buffer.from('hello'));
    await says(page, /notes.txt is not a picture/);
    await shows(page, settings);
    expect(errors).toEqual([]);
  });
});

testWith('chromium')('particles orbit in a ring, and never reach the host', async () => {
  const app = example('particles');
  app.sh('npm run build');
  const url = await app.serve('npm start -- --host 127.0.0.1');
  const { page, errors } = await open(url, { webgpu: true, canvas: true });
  await says(page, /Frame ([3-9]|\d\d+) .* with 0 bytes copied back/);
  const { width, data } = PNG.sync.read(await page.locator('canvas').screenshot());
  // They start at half the radius, and most of them to the right.
  const lit = (x) => {
    const at = 4 * (Math.floor(width / 2) * width + Math.floor((width * (1 + x)) / 2));
    return data.subarray(at, at + 40).some((value, i) => i % 4 === 2 && value > 0);
  };
  expect([0, 0.2, 0.5, 0.85].map(lit)).toEqual([false, false, true, false]);
  expect(errors).toEqual([]);
  await says((await open(url)).page, /needs a browser with WebGPU/);
});

test('options are priced under concurrent requests, of which some are wrong', async () => {
  const url = await example('options').serve('npm start', { ...AUTOMATIC, PORT: '0' });
  const ask = async (query) => {
    const response = await fetch(
      `${url}/price?rate=0.1&volatility=0.2&years=0.5&paths=100000&${query}`,
    );
    return { status: response.status, ...(await response.json()) };
  };
  const queries = Array.from({ length: 24 }, (_, i) => `spot=42&strike=40&put=${i % 2}&seed=${i}`);
  const wrong = [
    'spot=42',
    'spot=&strike=40',
    'spot=1&strike=1&steps=1.5',
    'spot=1&strike=1&strik=2',
  ];
  const [answers, refusals] = await Promise.all(
    [queries, wrong].map((list) => Promise.all(list.map(ask))),
  );

  // The Black-Scholes formula gives these for the call and the put.
  answers.forEach(({ price, standardError }, i) => {
    expect(standardError).toBeLessThan(0.02);
    expect(Math.abs(price - [4.7594, 0.8086][i % 2])).toBeLessThan(4.5 * standardError);
  });
  expect(new Set(answers.map(({ price }) => price)).size).toBe(queries.length);
  expect(await ask(queries[7])).toEqual(answers[7]);
  expect(refusals).toEqual(
    [/^strike must/, /^spot must/, /^steps must be a whole/, /no parameter "strik"/].map(
      (error) => ({ status: 400, error: expect.stringMatching(error) }),
    ),
  );

  // With no strike, the price is the discounted mean of the forward prices.
  const forwards = [1, 2, 3, 4].map((k) => 42 * Math.exp(0.1 * 0.5 * (k / 4 - 1)));
  const { price, standardError } = await ask('spot=42&strike=0&steps=4');
  expect(Math.abs(price - forwards.reduce((a, b) => a + b) / 4)).toBeLessThan(4.5 * standardError);
});

test('the heat equation is offloaded, and gives the bits of the plain loop', () => {
  const app = example('heat');
  const env = { ...AUTOMATIC, SUPERSTEP_DEBUG: '1', SUPERSTEP_LOOPS: 'always' };
  const [offloaded, plain] = ['start', 'plain'].map((script) =>
    app.sh(`npm run ${script} -- 65 400`, env),
  );
  expect(offloaded).toMatch(/heat\.ts:\d+.* (wasm|cuda)/);
  expect(plain).not.toMatch(/heat\.ts:\d+/);
  expect(offloaded).toContain(/Digest +\w+/.exec(plain)[0]);
  const centre = Number(/Centre +([\d.]+)/.exec(offloaded)[1]);
  expect(centre).toBeCloseTo(Math.exp(-2 * (Math.PI / 64) ** 2 * 0.2 * 400), 3);
});

test('the path tracer paints what its plain code does', () => {
  const folder = join(root, 'examples/paths');
  const patches = [
    [100, 30],
    [320, 180],
    [200, 230],
    [450, 320],
  ];
  const { cwd, superstep } = appWith({
    'plain.ts': `import { makeScene } from ${JSON.stringify(join(folder, 'scene.ts'))};
      import { colourAt } from ${JSON.stringify(join(folder, 'tracer.ts'))};
      const scene = makeScene();
      for (const [left, top] of ${JSON.stringify(patches)}) {
        let green = 0;
        for (let i = 0; i < 400; i++) green += colourAt(scene, left + (i % 20), top + Math.floor(i / 20), 640, 360, 16).y;
        console.log(green / 400);
      }`,
  });
  expect(superstep('run', '--device', 'wasm', join(folder, 'main.ts'), '2').stdout).toMatch(
    /^Wrote paths.png/,
  );
  const { data } = PNG.sync.read(readFileSync(join(cwd, 'paths.png')));
  const expected = superstep('run', 'plain.ts').stdout.split('\n');
  patches.forEach(([left, top], patch) => {
    let green = 0;
    for (let i = 0; i < 400; i++)
      green += (data[4 * (640 * (top + Math.floor(i / 20)) + left + (i % 20)) + 1] / 255) ** 2.2;
    // A sample lies between 0 and 1, so this is over five standard errors.
    expect(Math.abs(green / 400 - Number(expected[patch]))).toBeLessThan(0.1);
  });
});

test('the library runs with no plugin, and lends its helper to a kernel', () => {
  const app = example('library');
  const radians = (degrees) => (degrees * Math.PI) / 180;
  const km = (...angles) => {
    const [a, b, c, d] = angles.map(radians);
    return Math.round(
      6371 * Math.acos(Math.sin(a) * Math.sin(c) + Math.cos(a) * Math.cos(c) * Math.cos(d - b)),
    );
  };
  expect(app.sh('npm start --silent', AUTOMATIC)).toContain(
    `35,25 is ${km(35, 25, 30.04, 31.24)} km from Cairo\n0,-90 is ${km(0, -90, -12.05, -77.04)} km from Lima\n57,3 is ${km(57, 3, 59.91, 10.75)} km from Oslo\n`,
  );
  app.write(
    'own.ts',
    `import { launch } from 'superstep';
    import { distance } from 'superstep-example-library';
    const out = new Float32Array(1);
    await launch(/* @kernel */ (out: Float32Array) => { out[0] = distance(10, 20, 30, 40); }, 1, out);
    console.log(out[0].toFixed(0));`,
  );
  expect(app.sh('superstep run own.ts', AUTOMATIC)).toBe(`${km(10, 20, 30, 40)}\n`);
});
