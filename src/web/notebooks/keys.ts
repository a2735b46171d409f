import type { KeyboardEvent } from 'react';
import type { Cell } from '../../common/notebooks/cell.ts';
import { toast } from '../ui/index.ts';
import { formatCell } from './format-cell.ts';
import { mayRunCell, type NotebookSession } from './session.ts';

export interface Shortcut {
  /** Any of these. A space stands between keys that are pressed one after the other. */
  keys: string[];
  label: string;
  /** Works while typing in the cell, too. */
  whileEditing?: true;
  needs?: 'mayEdit' | 'mayRun';
  act(session: NotebookSession, cell: Cell): void;
}

function run(session: NotebookSession, cell: Cell): void {
  if (mayRunCell(session, cell)) void session.runs.run([cell.id]);
  else if (cell.kind === 'markdown') session.commands.focus(cell.id, 'command');
  else if (session.mayRun) toast('You may not use this cell’s connector', { tone: 'danger' });
}

function runSelection(session: NotebookSession, cell: Cell): void {
  const selection = session.commands.selection.get();
  if (selection?.cellId !== cell.id) toast('Select the code to run first');
  else if (mayRunCell(session, cell)) void session.runs.run([cell.id], selection);
}

function insertBelow({ commands }: NotebookSession, cell: Cell, mode: 'edit' | 'command'): void {
  commands.insert({}, commands.indexOf(cell.id) + 1, mode);
}

function runAndAdvance(session: NotebookSession, cell: Cell): void {
  run(session, cell);
  const next = session.commands.neighbour(cell.id, 1);
  if (next) session.commands.focus(next.id, 'command');
  else if (session.mayEdit && cell.source !== '') insertBelow(session, cell, 'edit');
}

function runAndInsert(session: NotebookSession, cell: Cell): void {
  run(session, cell);
  insertBelow(session, cell, 'edit');
}

const goBy =
  (step: number): Shortcut['act'] =>
  ({ commands }, { id }) =>
    commands.focus(commands.neighbour(id, step)?.id, 'command');

const moveBy =
  (step: number): Shortcut['act'] =>
  ({ commands }, { id }) =>
    commands.move(id, commands.indexOf(id) + step);

const turnInto =
  (kind: Cell['kind']): Shortcut['act'] =>
  ({ commands }, { id }) =>
    commands.update(id, { kind });

const toggle =
  (field: 'hideSource' | 'hideOutput'): Shortcut['act'] =>
  ({ commands }, cell) =>
    cell.kind !== 'markdown' && commands.update(cell.id, { [field]: !cell[field] });

/** Jupyter's keys. */
export const SHORTCUTS: Shortcut[] = [
  { keys: ['Mod+Enter'], label: 'Run', whileEditing: true, act: run },
  { keys: ['Shift+Enter'], label: 'Run, and go to the next cell', whileEditing: true, act: runAndAdvance },
  {
    keys: ['Alt+Enter'],
    label: 'Run, and add a cell',
    whileEditing: true,
    needs: 'mayEdit',
    act: runAndInsert,
  },
  {
    keys: ['Mod+Shift+Enter'],
    label: 'Run the selection',
    whileEditing: true,
    needs: 'mayEdit',
    act: runSelection,
  },
  { keys: ['Mod+Shift+F'], label: 'Format the SQL', whileEditing: true, needs: 'mayEdit', act: formatCell },
  {
    keys: ['Enter'],
    label: 'Edit the cell',
    needs: 'mayEdit',
    act: ({ commands }, { id }) => commands.focus(id, 'edit'),
  },
  { keys: ['↑', 'K'], label: 'Go to the cell above', act: goBy(-1) },
  { keys: ['↓', 'J'], label: 'Go to the cell below', act: goBy(1) },
  {
    keys: ['A'],
    label: 'Add a cell above',
    needs: 'mayEdit',
    act: ({ commands }, { id }) => commands.insert({}, commands.indexOf(id), 'command'),
  },
  {
    keys: ['B'],
    label: 'Add a cell below',
    needs: 'mayEdit',
    act: (session, cell) => insertBelow(session, cell, 'command'),
  },
  { keys: ['Mod+Shift+↑'], label: 'Move the cell up', needs: 'mayEdit', act: moveBy(-1) },
  { keys: ['Mod+Shift+↓'], label: 'Move the cell down', needs: 'mayEdit', act: moveBy(1) },
  { keys: ['M'], label: 'Turn it into text', needs: 'mayEdit', act: turnInto('markdown') },
  { keys: ['Y'], label: 'Turn it into SQL', needs: 'mayEdit', act: turnInto('sql') },
  { keys: ['H'], label: 'Hide or show its code', needs: 'mayEdit', act: toggle('hideSource') },
  { keys: ['O'], label: 'Hide or show its output', needs: 'mayEdit', act: toggle('hideOutput') },
  {
    keys: ['D D'],
    label: 'Delete the cell',
    needs: 'mayEdit',
    act: ({ commands }, { id }) => commands.remove(id),
  },
  {
    keys: ['Z'],
    label: 'Bring a deleted cell back',
    needs: 'mayEdit',
    act: ({ commands }) => commands.restore(),
  },
  { keys: ['I I'], label: 'Stop running cells', needs: 'mayRun', act: ({ runs }) => void runs.cancel() },
];

const ARROWS: Record<string, string> = { ArrowUp: '↑', ArrowDown: '↓' };
const SEQUENCE_MS = 800;
let previous = { name: '', at: 0 };

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const base = ARROWS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift', base]
    .filter(Boolean)
    .join('+');
}

/** Acts on a key pressed in a cell. The cell's own frame has the focus in command mode. */
export function handleKey(event: KeyboardEvent, session: NotebookSession, cell: Cell): void {
  // React also reports keys from the cell's menus, which lie elsewhere in the page.
  if (!event.currentTarget.contains(event.target as Node)) return;
  const inCommandMode = event.target === event.currentTarget;
  const name = nameOf(event);
  const isSecond = !event.repeat && event.timeStamp - previous.at < SEQUENCE_MS;
  const sequence = isSecond ? `${previous.name} ${name}` : name;
  const shortcut = SHORTCUTS.find(
    ({ keys, whileEditing, needs }) =>
      (keys.includes(name) || keys.includes(sequence)) &&
      (inCommandMode || whileEditing) &&
      (!needs || session[needs]),
  );
  previous = { name: shortcut || !inCommandMode ? '' : name, at: event.timeStamp };
  if (!shortcut) return;
  event.preventDefault();
  event.stopPropagation();
  shortcut.act(session, cell);
}
