// Babel reads no tsconfig, so a file whose meaning depends on one goes through TypeScript first.
import { isTypeScript } from '../file';
import type { Need } from './differences';
import { DISPOSAL, meaningOf, tryEsbuild, tsc, type Script } from './strip';

function needBeyondBabel(script: Script): Need | undefined {
  const { code, filename, tsconfig } = script;
  // With no tsconfig, Babel's own configuration says what a decorator means.
  if (!isTypeScript(filename) || (!tsconfig && !/\busing\s+\w+\s*(=|:|of\b)/.test(code)))
    return undefined;
  const meaning = meaningOf(script);
  try {
    const { need, result } = tryEsbuild(script, meaning, { target: 'es2022' });
    if (need || result.code.match(DISPOSAL)) return need ?? 'transforms';
  } catch {
    // Babel may have a plugin for the syntax, and reports it otherwise.
    return undefined;
  }
  const assignsFields = !meaning.useDefineForClassFields && /\bclass\b/.test(code);
  const compilesJsx =
    filename.endsWith('x') && tsconfig?.config.compilerOptions?.jsx === meaning.jsx;
  return assignsFields || compilesJsx || /\b(namespace|accessor)\s+\w/.test(code)
    ? 'transforms'
    : undefined;
}

/** Undefined if Babel's preset will do. `emit` takes the script's code, with or without its kernels compiled. */
export function beyondBabel(
  script: Script,
): { need: Need; emit(code: string): string } | undefined {
  const need = needBeyondBabel(script);
  return need && { need, emit: (code) => tsc().emit({ ...script, code }, meaningOf(script), need) };
}
