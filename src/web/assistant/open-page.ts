import { useLocation } from '@tanstack/react-router';
import { useEffect, useState } from 'react';
import { ID_PATTERN } from '../../common/ids.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useApi } from '../api/index.ts';
import { useStore } from '../ui/index.ts';
import { selectedCell } from './panel-state.ts';

const LONGEST_SELECTION = 10_000;

/** What the person has before them, which goes with each message. */
export interface OpenPage {
  resource: Resource;
  cell: { id: string; label: string } | undefined;
  selection: string;
  forgetSelection(): void;
}

export function useOpenPage(): OpenPage | undefined {
  const id = useLocation({ select: ({ pathname }) => pathname.split('/')[2] ?? '' });
  const { data: resource } = useApi(api.resources.get, { id }, { enabled: ID_PATTERN.test(id) });
  const cell = useStore(selectedCell);
  const [selected, setSelected] = useState({ id, text: selectedInPage() ?? '' });
  useEffect(() => {
    const note = (): void => {
      const text = selectedInPage();
      if (text !== undefined) setSelected((was) => (was.id === id && was.text === text ? was : { id, text }));
    };
    document.addEventListener('selectionchange', note);
    return () => document.removeEventListener('selectionchange', note);
  }, [id]);
  const selection = selected.id === id ? selected.text : '';
  return resource && { resource, cell, selection, forgetSelection: () => setSelected({ id, text: '' }) };
}

/** Undefined once the caret has left the page, as it does for the composer, so that the last selection stands. */
function selectedInPage(): string | undefined {
  const selection = getSelection();
  if (!selection || !document.getElementById('page')?.contains(selection.anchorNode)) return undefined;
  return selection
    .toString()
    .trim()
    .slice(0, LONGEST_SELECTION)
    .replace(/\p{Cs}$/u, '');
}
