// A worker has no localStorage, and a page may be refused it. Either is only a miss.
const nameOf = (key: unknown[]): string => `superstep ${JSON.stringify(key)}`;

export function readNote(key: unknown[]): string | undefined {
  try {
    return localStorage.getItem(nameOf(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeNote(key: unknown[], text: string): void {
  try {
    localStorage.setItem(nameOf(key), text);
  } catch {
    // The next visit measures again.
  }
}
