// The samples, and the user's changes to each, which the browser keeps.
import answer from '../../samples/answer.ts?text';
import blur from '../../samples/blur.ts?text';
import loop from '../../samples/loop.ts?text';
import mandelbrot from '../../samples/mandelbrot.ts?text';
import mistakes from '../../samples/mistakes.ts?text';
import spheres from '../../samples/spheres.ts?text';

export const SAMPLES: Record<string, { title: string; source: string }> = {
  mandelbrot: { title: 'A kernel: Mandelbrot', source: mandelbrot },
  loop: { title: 'An ordinary loop: waves', source: loop },
  spheres: { title: 'Records and helpers: spheres', source: spheres },
  blur: { title: 'Shared memory: blur', source: blur },
  answer: { title: "JavaScript's answer", source: answer },
  mistakes: { title: 'Or a clear error', source: mistakes },
};

/** A browser may refuse to store anything, and then drafts last as long as the page. */
const drafts = new Map<string, string>();
const keyOf = (name: string): string => `superstep-playground:${name}`;

export function draftOf(name: string): string {
  try {
    return drafts.get(name) ?? localStorage.getItem(keyOf(name)) ?? SAMPLES[name].source;
  } catch {
    return SAMPLES[name].source;
  }
}

export function keepDraft(name: string, source: string): void {
  drafts.set(name, source);
  try {
    if (source === SAMPLES[name].source) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), source);
  } catch {
    // It is still in `drafts`.
  }
}
