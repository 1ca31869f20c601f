const WIDTH = 30;

/** On a terminal it redraws one line. Anywhere else it prints only when it is full. */
export function showProgress(done: number, total: number, words: string): void {
  const { stderr } = process;
  if (done < total && (!stderr.isTTY || done % 8 > 0)) return;
  const bar = '#'.repeat(Math.floor((WIDTH * done) / total)).padEnd(WIDTH, '.');
  stderr.write(`${stderr.isTTY ? '\r' : ''}[${bar}] ${words}${done === total ? '\n' : ''}`);
}
