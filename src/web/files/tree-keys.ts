// Moving about the tree by keyboard. Its rows are siblings in the page, so the page's order is the tree's.
import type { KeyboardEvent } from 'react';
import { nameOf, parentOf } from '../../common/files/paths.ts';

const TYPING_PAUSE_MS = 700;

let typed = { text: '', at: 0 };

/** The row that a key leads to from the one that has the focus, if any. */
export function rowAfterKey(event: KeyboardEvent<HTMLElement>): HTMLElement | undefined {
  const { key, currentTarget: row, timeStamp } = event;
  const rows = [...(row.closest('[role=tree]')?.querySelectorAll<HTMLElement>('[data-path]') ?? [])];
  const index = rows.indexOf(row);
  const pathOf = (other: HTMLElement | undefined): string => other?.dataset.path ?? '';
  switch (key) {
    case 'ArrowDown':
      return rows[index + 1] ?? row;
    case 'ArrowUp':
      return rows[index - 1] ?? row;
    case 'Home':
      return rows[0];
    case 'End':
      return rows.at(-1);
    case 'ArrowLeft':
      return rows.find((other) => pathOf(other) === parentOf(pathOf(row)));
    case 'ArrowRight':
      return parentOf(pathOf(rows[index + 1])) === pathOf(row) ? rows[index + 1] : row;
  }
  if (key.length > 1 || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const text = (timeStamp - typed.at < TYPING_PAUSE_MS ? typed.text : '') + key.toLowerCase();
  typed = { text, at: timeStamp };
  const start = text.length > 1 ? index : index + 1;
  return [...rows.slice(start), ...rows.slice(0, start)].find((other) =>
    nameOf(pathOf(other)).toLowerCase().startsWith(text),
  );
}
