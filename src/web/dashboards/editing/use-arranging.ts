import { useRef, useState } from 'react';
import { api } from '../../api/index.ts';
import { toastError } from '../../ui/index.ts';
import type { Layout } from '../grid/arrange.ts';
import { applied, changesTo, type Draft, latestDraftOf } from './draft.ts';

/** The draft with moves that are still being saved, and the function that makes one. They are sent in turn. */
export function useArranging(id: string, draft: Draft): [Draft, (layout: Layout) => void] {
  const [unsaved, setUnsaved] = useState<Layout>();
  const wanted = useRef<Layout>(undefined);

  async function save(): Promise<void> {
    let [saved, sent]: [Draft, Layout?] = [latestDraftOf(id) ?? draft];
    while (wanted.current && wanted.current !== sent) {
      sent = wanted.current;
      const stored = Object.fromEntries(saved.widgets.map((widget) => [widget.id, widget.layout]));
      const layouts = changesTo(stored, Object.fromEntries(sent)) as typeof stored;
      if (Object.keys(layouts).length > 0)
        saved =
          (await applied(id, api.dashboards.arrange({ id, revision: saved.revision, layouts }))).draft ??
          saved;
    }
  }

  function arrange(layout: Layout): void {
    const isSaving = wanted.current !== undefined;
    wanted.current = layout;
    setUnsaved(layout);
    if (isSaving) return;
    void save()
      .catch(toastError)
      .finally(() => {
        wanted.current = undefined;
        setUnsaved(undefined);
      });
  }

  const widgets = draft.widgets.map((widget) => ({
    ...widget,
    layout: unsaved?.get(widget.id) ?? widget.layout,
  }));
  return [{ ...draft, widgets }, arrange];
}
