// Runs one program on a device and then as plain JavaScript. The page ends this worker to stop it.
import * as superstep from 'superstep';
import { HEIGHT, WIDTH, type Program, type RunEvent, type RunRequest } from '../messages';
import { load, type Draw } from './load';
import { plainSuperstep } from './plain';

const MAX_LINES = 200;
const MAX_RUNS = 5;
const BUDGET_MS = 1000;
/** A colour that is off by no more than this many levels of 255 looks the same. */
const ROUNDING = 2;

const send = (event: RunEvent): void => postMessage(event);

/** Only the first run prints. */
let linesLeft = MAX_LINES;
console.log =
  console.warn =
  console.error =
    (...values: unknown[]) => {
      if (linesLeft-- > 0) send({ kind: 'printed', line: values.map(show).join(' ') });
    };

const show = (value: unknown): string =>
  value?.constructor === Object
    ? JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? `${member}` : member))
    : String(value);

interface Timed {
  pixels: Uint32Array<ArrayBuffer>;
  ms: number;
}

/** The best of a few runs. It takes two at least, because the first includes compiling. */
async function time(draw: Draw): Promise<Timed> {
  const best = { pixels: new Uint32Array(WIDTH * HEIGHT), ms: Infinity };
  const deadline = performance.now() + BUDGET_MS;
  for (let run = 0; run < 2 || (run < MAX_RUNS && performance.now() < deadline); run++) {
    best.pixels.fill(0);
    const start = performance.now();
    await draw(best.pixels, WIDTH, HEIGHT);
    best.ms = Math.min(best.ms, performance.now() - start);
    linesLeft = 0;
  }
  return best;
}

async function baseline({ plain, compiled }: Program): Promise<Timed & { plain: boolean }> {
  superstep.configure({ device: 'native:sequential', loops: 'never' });
  try {
    return { ...(await time(await load(plain, plainSuperstep))), plain: true };
  } catch {
    return { ...(await time(await load(compiled, superstep))), plain: false };
  }
}

function differences(a: Uint32Array, b: Uint32Array): { differing: number; visibly: number } {
  let [differing, visibly] = [0, 0];
  a.forEach((pixel, i) => {
    if (pixel === b[i]) return;
    const gap = (shift: number): number =>
      Math.abs(((pixel >> shift) & 255) - ((b[i] >> shift) & 255));
    differing++;
    if (Math.max(gap(0), gap(8), gap(16), gap(24)) > ROUNDING) visibly++;
  });
  return { differing, visibly };
}

async function run({ program, device }: RunRequest): Promise<void> {
  superstep.configure({ device: await superstep.getDevice(device), loops: 'always' });
  const { pixels, ms } = await time(await load(program.compiled, superstep));
  const { launches, bytesToHost } = superstep.stats();
  send({ kind: 'drawn', pixels, ms, usedDevice: launches + bytesToHost > 0 });
  const other = await baseline(program);
  send({
    kind: 'compared',
    ms: other.ms,
    plain: other.plain,
    ...differences(pixels, other.pixels),
  });
}

function fail(error: unknown): void {
  const name =
    error instanceof superstep.SuperstepError ? `[${error.code}] ${error.message}` : error;
  send({ kind: 'failed', message: String(name) });
}

onunhandledrejection = ({ reason }) => fail(reason);
onmessage = ({ data }: MessageEvent<RunRequest>) => run(data).catch(fail);
