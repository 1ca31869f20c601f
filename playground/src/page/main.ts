import type { Compilation } from '../messages';
import { compileLatest } from './compiler';
import { deviceOptions } from './devices';
import { byId } from './dom';
import { Editor } from './editor';
import { showListings } from './listings';
import { clearResult, isRunning, report, run } from './runner';
import { draftOf, keepDraft, SAMPLES } from './samples';

const PAUSE_MS = 200;

const sample = byId<HTMLSelectElement>('sample');
const device = byId<HTMLSelectElement>('device');
const reset = byId<HTMLButtonElement>('reset');
const editor = new Editor({ change: edited, run: start });
let pause: ReturnType<typeof setTimeout> | undefined;

const isEdited = (): boolean => editor.source !== SAMPLES[sample.value].source;

/** Gives undefined if the source has changed since. */
async function check(): Promise<Compilation | undefined> {
  const { source } = editor;
  const compilation = await compileLatest(source).catch(({ message }) => report('failed', message));
  if (!compilation || source !== editor.source) return undefined;
  editor.show(compilation.problems);
  showListings(compilation.listings);
  return compilation;
}

function edited(): void {
  keepDraft(sample.value, editor.source);
  reset.disabled = !isEdited();
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE_MS);
}

async function start(): Promise<void> {
  const compilation = await check();
  if (compilation?.program) run(compilation.program, device.value);
  else if (compilation) {
    clearResult();
    report('failed', 'The source has problems, so it was not run.');
  }
}

/** A draft waits for Run, since it may be what hung the page. */
function openSample(): void {
  const name = location.hash.slice(1);
  sample.value = Object.hasOwn(SAMPLES, name) ? name : Object.keys(SAMPLES)[0];
  editor.open(draftOf(sample.value));
  reset.disabled = !isEdited();
  clearResult();
  showListings(undefined);
  if (isEdited()) report('done', 'This is your draft. Press Run.');
  void (isEdited() ? check() : start());
}

sample.append(...Object.entries(SAMPLES).map(([name, { title }]) => new Option(title, name)));
device.append(...(await deviceOptions()));
sample.onchange = () => (location.hash = sample.value);
device.onchange = start;
reset.onclick = () => editor.replace(SAMPLES[sample.value].source);
byId('run').onclick = () => (isRunning() ? report('done', 'Stopped.') : start());
onhashchange = openSample;
openSample();
