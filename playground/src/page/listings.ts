// The tabs of generated code.
import { cpp } from '@codemirror/lang-cpp';
import { EditorState, type Extension, type Line } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView } from '@codemirror/view';
import { minimalSetup } from 'codemirror';
import type { Listings } from '../messages';
import { byId, element } from './dom';

/** WGSL is near enough to C++ for colouring. */
const TABS: Record<keyof Listings, [title: string, look: Extension]> = {
  cuda: ['CUDA', cpp()],
  opencl: ['OpenCL', cpp()],
  wgsl: ['WGSL', cpp()],
  plan: ['Loop plan', EditorView.lineWrapping],
};

const view = new EditorView({ parent: byId('listing') });
let current: keyof Listings = 'cuda';
let listings: Listings | undefined;

const buttons = Object.entries(TABS).map(([name, [title]]) => {
  const button = Object.assign(element('button', title), { role: 'tab', name });
  button.onclick = () => select(name as keyof Listings);
  return button;
});
byId('tabs').append(...buttons);

/** Where the last entry point starts. What comes before it is mostly support code. */
function entryOf({ doc }: EditorState): Line {
  const entries = [...doc.toString().matchAll(/^(?:.*__global__|.*__kernel|@compute)/gm)];
  return doc.lineAt(entries.at(-1)?.index ?? 0);
}

/** `past` is how many lines after the entry point the view starts. */
function select(name: keyof Listings, past = 0): void {
  current = name;
  for (const button of buttons) button.ariaSelected = String(button.name === name);
  const state = EditorState.create({
    doc: listings?.[name] ?? '',
    extensions: [minimalSetup, oneDark, EditorState.readOnly.of(true), TABS[name][1]],
  });
  view.setState(state);
  const top = Math.max(1, Math.min(entryOf(state).number + past, state.doc.lines));
  view.dispatch({
    effects: EditorView.scrollIntoView(state.doc.line(top).from, { y: 'start', yMargin: 0 }),
  });
}

/** It keeps the reader's place. */
export function showListings(latest: Listings | undefined): void {
  const { from } = view.lineBlockAtHeight(view.scrollDOM.scrollTop);
  const past = view.state.doc.lineAt(from).number - entryOf(view.state).number;
  listings = latest;
  select(current, past);
}
