// Dropping on the tree: one of its own rows moves, and what comes from the desktop is uploaded.
import { type DOMAttributes, type DragEvent, useRef, useState } from 'react';
import { isWithin, parentOf } from '../../common/files/paths.ts';
import { toastError } from '../ui/index.ts';
import { moveInto } from './actions.tsx';
import type { Place } from './place.ts';
import { uploadDropped } from './uploads.ts';

const ROW_TYPE = 'application/x-aether-path';

function rowOf({ target }: DragEvent): DOMStringMap | undefined {
  return (target as Element).closest?.<HTMLElement>('[data-folder]')?.dataset;
}

/** The handlers go on the whole browser. `data-folder` on an element says which folder a drop on it goes to. */
export function useDropping(place: Place): {
  over: string | undefined;
  handlers: DOMAttributes<HTMLElement>;
} {
  const [over, setOver] = useState<string>();
  const dragged = useRef<string>(undefined);

  /** The folder that would take the drop, if one would. */
  function claim(event: DragEvent): string | undefined {
    const { types } = event.dataTransfer;
    const path = types.includes(ROW_TYPE) ? dragged.current : undefined;
    if (!place.canWrite || (path === undefined && !types.includes('Files'))) return undefined;
    const folder = rowOf(event)?.folder ?? '';
    if (path !== undefined && (folder === parentOf(path) || isWithin(folder, path))) return undefined;
    // Before the editor can paste it in.
    event.preventDefault();
    event.stopPropagation();
    return folder;
  }

  const handlers: DOMAttributes<HTMLElement> = {
    onDragStart(event) {
      dragged.current = rowOf(event)?.path;
      if (dragged.current !== undefined) event.dataTransfer.setData(ROW_TYPE, dragged.current);
    },
    onDragEnd() {
      dragged.current = undefined;
      setOver(undefined);
    },
    onDragOverCapture: (event) => setOver(claim(event)),
    onDragLeaveCapture(event) {
      if (!event.currentTarget.contains(event.relatedTarget as Node | null)) setOver(undefined);
    },
    onDropCapture(event) {
      setOver(undefined);
      const folder = claim(event);
      if (folder === undefined) return;
      const path = event.dataTransfer.getData(ROW_TYPE);
      (path ? moveInto(place, path, folder) : uploadDropped(place, folder, event.dataTransfer)).catch(
        toastError,
      );
    },
  };
  return { over, handlers };
}
