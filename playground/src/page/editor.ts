// The source, with its problems marked in place and listed below it.
import { indentWithTab } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, Prec } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView, keymap } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import type { Problem } from '../messages';
import { byId, element } from './dom';

export class Editor {
  private readonly view = new EditorView({ parent: byId('editor') });

  constructor(private readonly on: { change(): void; run(): void }) {}

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Starts a new history. */
  open(doc: string): void {
    const extensions = [
      basicSetup,
      oneDark,
      javascript({ typescript: true }),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.on.change()),
      Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => (this.on.run(), true) }, indentWithTab])),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.show([]);
  }

  /** It can be undone. */
  replace(insert: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
    this.view.focus();
  }

  /** A problem that spans lines is marked on its first. */
  private rangeOf({ line, column, endLine, endColumn }: Problem): { from: number; to: number } {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    const at = (position: number): number => Math.min(from + position - 1, to);
    return { from: at(column), to: endLine > line ? to : at(Math.max(endColumn, column + 1)) };
  }

  show(problems: Problem[]): void {
    const marks = problems.map((problem) => ({
      ...this.rangeOf(problem),
      severity: 'error' as const,
      source: problem.code,
      message: problem.message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    const items = problems.map((problem) => {
      const { line, column, code, message } = problem;
      const button = element('button', element('b', `${line}:${column} ${code}  `), message);
      button.onclick = () => {
        this.view.dispatch({
          selection: { anchor: this.rangeOf(problem).from },
          scrollIntoView: true,
        });
        this.view.focus();
      };
      return element('li', button);
    });
    byId('problems').replaceChildren(...items);
  }
}
