// Hands sources to the compiler's worker, one at a time.
import type { Compilation } from '../messages';

const worker = new Worker(new URL('compile.js', import.meta.url), { type: 'module' });
const broken = new Promise<never>((_, reject) => {
  worker.onerror = () => reject(new Error('The compiler did not load.'));
});

let last: { source: string; result: Promise<Compilation> } | undefined;

/** Gives undefined if another source was asked for in the meantime. */
export async function compileLatest(source: string): Promise<Compilation | undefined> {
  if (last?.source !== source) {
    const before = last?.result;
    const ask = async (): Promise<Compilation> => {
      await before;
      if (last !== asked) return { problems: [] };
      worker.postMessage(source);
      const answer = new Promise<Compilation>((resolve) => {
        worker.onmessage = ({ data }) => resolve(data);
      });
      return Promise.race([answer, broken]);
    };
    const asked = { source, result: ask() };
    last = asked;
  }
  const mine = last;
  const result = await mine.result;
  return last === mine ? result : undefined;
}
