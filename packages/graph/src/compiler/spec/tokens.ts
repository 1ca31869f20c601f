// A spec's words, numbers and signs, and its errors.
import { SuperstepError } from 'superstep';

export interface Token {
  kind: 'word' | 'number' | 'text' | 'sign' | 'break' | 'end';
  text: string;
  at: number;
}

const TOKEN =
  /(?:[^\S\r\n]|#[^\r\n]*)*(?:(?<word>[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+)*)|(?<number>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][+-]?\d+)?)|(?<text>"[^"\r\n]*"|'[^'\r\n]*')|(?<break>[\r\n;])|(?<sign>\.\.|[^])|(?<end>$))/uy;

/** A frame shows this much of a long line. */
const FRAME_WIDTH = 100;
const LONG_WORD = /(\S{200})\S+/g;

export class Source {
  readonly text: string;

  constructor(
    text: string,
    readonly filename: string,
  ) {
    this.text = text.replace(/^\uFEFF/, '');
  }

  tokenAt(from: number): Token {
    TOKEN.lastIndex = from;
    const [kind, text] = Object.entries(TOKEN.exec(this.text)!.groups!).find(
      ([, found]) => found !== undefined,
    )!;
    return { kind: kind as Token['kind'], text, at: TOKEN.lastIndex - text.length };
  }

  lineAt(at: number): number {
    return this.text.slice(0, at).split(/\r\n?|\n/).length;
  }

  error(at: number, message: string): SuperstepError {
    const start =
      at === 0 ? 0 : 1 + Math.max(...['\n', '\r'].map((end) => this.text.lastIndexOf(end, at - 1)));
    const [line, column] = [this.lineAt(at), at - start + 1];
    const from = Math.max(start, at - FRAME_WIDTH / 2);
    const shown = this.text
      .slice(from, from + FRAME_WIDTH)
      .split(/[\r\n]/)[0]
      .replace(/[^\P{C}\t]/gu, '?');
    const frame = `  ${line} | ${shown}\n  ${' '.repeat(String(line).length)} | ${shown.slice(0, at - from).replace(/[^\t]/g, ' ')}^`;
    return Object.assign(
      new SuperstepError(
        'invalid-graph',
        `${this.filename}:${line}:${column}: ${message.replace(LONG_WORD, '$1...')}\n${frame}`,
      ),
      { line, column },
    );
  }
}
