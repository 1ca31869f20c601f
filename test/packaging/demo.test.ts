import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { devices, folderWith, node, variablesFor, THOROUGH } from '../support/machine';

const demo = (folder, args, device = '') =>
  node(['dist/cli.js', 'run', 'examples/edges/main.ts', ...args], {
    env: { ...process.env, INIT_CWD: folder, SUPERSTEP_DEVICE: device, ...variablesFor([device]) },
  });
const written = (folder) => PNG.sync.read(readFileSync(join(folder, 'edges.png')));

/** Black on the left of column 20, and white from there on. */
function halves() {
  const png = new PNG({ width: 45, height: 19 });
  png.data = png.data.map((_, i) => (i % 4 === 3 || (i >> 2) % 45 >= 20 ? 255 : 0));
  return PNG.sync.write(png);
}

// The fixtures run its kernel on every device.
test.each(THOROUGH ? devices.map(({ id }) => id) : ['wasm'])(
  'it finds the one edge of a picture on %s',
  (id) => {
    const folder = folderWith({ 'photo.png': halves() });
    expect(demo(folder, ['photo.png'], id).stdout).toMatch(
      new RegExp(`Device +${id} [^]*speed-up`),
    );
    const { width, height, data } = written(folder);
    expect([width, height]).toEqual([45, 19]);
    expect([0, 10, 19, 20, 30, 44].map((x) => data[4 * (9 * 45 + x)])).toEqual([
      0, 0, 255, 255, 0, 0,
    ]);
  },
);

test("with no argument it draws its own input, and is silent with only the machine's own drivers", () => {
  const folder = folderWith({});
  const env = { ...process.env, INIT_CWD: folder };
  for (const name of ['XDG_RUNTIME_DIR', 'DISPLAY', 'WAYLAND_DISPLAY', 'VK_ADD_DRIVER_FILES'])
    delete env[name];
  expect(node(['dist/cli.js', 'run', 'examples/edges/main.ts'], { env })).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(written(folder).width).toBe(1920);
});

test.each([
  ['missing.png', /no such file.*missing\.png/],
  ['text.png', /text\.png is not a PNG/],
  ['cut.png', /cut\.png is a damaged PNG/],
  ['edges.png', /would overwrite/],
  ['link.png', /would overwrite/],
])('it refuses %s', (name, message) => {
  const folder = folderWith({
    'text.png': 'hello',
    'cut.png': halves().subarray(0, 60),
    'edges.png': halves(),
  });
  symlinkSync('edges.png', join(folder, 'link.png'));
  expect(demo(folder, [name])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
