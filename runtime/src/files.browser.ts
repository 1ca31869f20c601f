export function readText(): never {
  throw new Error('A browser has no files. Fetch the source, and pass its text.');
}

export const readInstalled = (): undefined => undefined;

export const readBeside = readInstalled;
export const readBytes = readText;
export const appendTo = readText;
export const inflate = readText;
