// The automatic choice, on described GPUs: no machine has all of these.
import { configure } from '../src/config';
import { losesToCpu } from '../src/launch/speeds';

const gpu = (kind, features, doubleSlowdown?) => ({ device: { kind, features }, doubleSlowdown });
const ARTIFACT = { features: ['f64'], wasm: 'code' };

afterAll(() => configure({ threads: undefined, disable: undefined }));

test.each([
  ['an integrated GPU without doubles', gpu('integrated', []), 0.5, 8, true],
  ['the same, beside one core', gpu('integrated', []), 0.5, 1, false],
  ['the same, for a kernel with few doubles', gpu('integrated', []), 0.005, 128, false],
  ['the same, for a kernel that only moves them', gpu('integrated', []), 0, 128, false],
  ['a discrete GPU without doubles', gpu('discrete', []), 0.5, 16, false],
  ['the same, beside a large server', gpu('discrete', []), 0.5, 128, true],
  ['an integrated GPU with slow doubles', gpu('integrated', ['f64'], 32), 0.5, 16, true],
  ['a card with quick doubles', gpu('discrete', ['f64'], 2), 1, 128, false],
])('%s', async (_, adapter, doubles, threads, loses) => {
  configure({ threads });
  expect(await losesToCpu(adapter, ARTIFACT, { doubles })).toBe(loses);
});

test('a GPU is kept if WebAssembly cannot run the kernel', async () => {
  const slow = gpu('integrated', []);
  configure({ threads: 16 });
  expect(await losesToCpu(slow, { features: ['f64'] }, { doubles: 1 })).toBe(false);
  configure({ disable: ['wasm'] });
  expect(await losesToCpu(slow, ARTIFACT, { doubles: 1 })).toBe(false);
});
