// Runs a program in a new worker, and shows its picture and its times.
import { HEIGHT, WIDTH, type Program, type RunEvent, type RunRequest } from '../messages';
import { byId, element } from './dom';

type State = 'running' | 'same' | 'done' | 'failed';
type EventOf<Kind> = Extract<RunEvent, { kind: Kind }>;

const canvas = Object.assign(byId<HTMLCanvasElement>('picture'), { width: WIDTH, height: HEIGHT });
const context = canvas.getContext('2d')!;
let worker: Worker | undefined;

export const isRunning = (): boolean => worker !== undefined;

/** Any state but `running` ends the run. */
export function report(state: State, message: string): void {
  if (state !== 'running') {
    worker?.terminate();
    worker = undefined;
  }
  Object.assign(byId('status'), { textContent: message }).dataset.state = state;
  byId('run').textContent = worker ? 'Stop' : 'Run';
}

export function clearResult(): void {
  report('done', '');
  context.clearRect(0, 0, WIDTH, HEIGHT);
  for (const id of ['times', 'console']) byId(id).replaceChildren();
}

const figure = (value: number): string => value.toFixed(value < 10 ? 1 : 0);
const addRow = (name: string, value: string): void =>
  byId('times').append(element('dt', name), element('dd', value));

function verdict({ differing, visibly }: EventOf<'compared'>): [State, string] {
  if (differing === 0) return ['same', "Every pixel is JavaScript's."];
  if (visibly === 0) return ['same', "The picture is JavaScript's, up to rounding."];
  const share = Math.floor(1e4 * (1 - visibly / (WIDTH * HEIGHT))) / 100;
  const hint = share > 99 ? '' : ' To look for a race, run it on check.';
  return [
    share > 99 ? 'same' : 'done',
    `${share}% of the pixels are JavaScript's. Floats have 32 bits, unless a kernel is marked f64.${hint}`,
  ];
}

export function run(program: Program, device: string): void {
  clearResult();
  let drawn: EventOf<'drawn'>;
  function show(event: RunEvent): void {
    if (event.kind === 'printed') byId('console').append(`${event.line}\n`);
    else if (event.kind === 'failed') report('failed', event.message);
    else if (event.kind === 'drawn') {
      drawn = event;
      context.putImageData(new ImageData(new Uint8ClampedArray(event.pixels.buffer), WIDTH), 0, 0);
      if (!event.usedDevice) {
        addRow('Plain JavaScript', `${figure(event.ms)} ms`);
        return report('done', `Nothing ran on ${device}. The loop plan says what each loop needs.`);
      }
      addRow(`On ${device}, with copies`, `${figure(event.ms)} ms`);
      report('running', 'Running the plain loop…');
    } else {
      addRow(event.plain ? 'Plain loop' : 'JavaScript on one thread', `${figure(event.ms)} ms`);
      addRow('Speed-up', `${(event.ms / drawn.ms).toFixed(1)}×`);
      report(...verdict(event));
    }
  }
  worker = new Worker(new URL('run.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => show(data);
  worker.onerror = ({ message }) => report('failed', message ?? 'The runtime did not load.');
  worker.postMessage({ program, device } satisfies RunRequest);
  report('running', `Running on ${device}…`);
}
