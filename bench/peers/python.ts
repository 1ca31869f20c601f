import { execFileSync } from 'node:child_process';
import script from './python.py?text';

/** The seconds that one call takes, or undefined if Python or the library is missing. */
export function timePython(peer: 'torch_saxpy' | 'cupy_launch', n: number): number | undefined {
  try {
    return Number(
      execFileSync('python3', ['-c', script, peer, String(n)], { encoding: 'utf8', stdio: 'pipe' }),
    );
  } catch (error) {
    console.error(
      `Skipped the peer ${peer}: ${(error as Error).message.trim().split('\n').at(-1)}`,
    );
    return undefined;
  }
}
