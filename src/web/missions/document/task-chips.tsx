import { Link } from '@tanstack/react-router';
import type { Editor } from '@tiptap/core';
import { type ComponentProps, type ReactElement, type ReactNode, useEffect, useMemo } from 'react';
import { createPortal } from 'react-dom';
import type { MissionTask } from '../../../common/operations/missions.ts';
import { api, invalidate } from '../../api/index.ts';
import { showRelated } from '../../decisions/related-prose.ts';
import type { OpenDocument } from '../../documents/additions.ts';
import { StateIcon } from '../../runs/run-state.tsx';
import { hrefOf } from '../../shell/index.ts';
import { viewOfTask } from '../states.tsx';
import { useMission } from '../use-mission.ts';
import styles from './document.module.css';
import { type Places, showPlaces } from './task-marks.ts';

const TYPING_PAUSE_MS = 1000;

/** Each task's live state, beneath the passage that it came from. */
export function TaskChips({ missionId, editor, room }: OpenDocument & { missionId: string }): ReactNode {
  const mission = useMission(missionId).data;
  const tasks = mission?.tasks ?? [];
  const order = editor.state.doc.children.map(({ attrs }): string => attrs.id);
  // A passage of several blocks shows its task once, at its end.
  const endsOf = ({ blocks }: MissionTask): string[] =>
    blocks.filter((id) => !blocks.includes(order[order.indexOf(id) + 1] ?? ''));
  const ends = tasks.flatMap((task) => endsOf(task).map((blockId) => ({ blockId, task })));
  const places = usePlaces(editor, JSON.stringify(ends.map(({ blockId }) => blockId)));
  const isDraft = mission?.state === 'draft';
  useEffect(() => {
    if (!isDraft) return;
    // Which tasks an edit affects is worked out by the server, from the text that it has.
    let timer: ReturnType<typeof setTimeout>;
    const refresh = (): unknown =>
      Promise.allSettled([room.whenSaved()]).then(() => invalidate(api.missions.get, { id: missionId }));
    const later = (): void => {
      clearTimeout(timer);
      timer = setTimeout(refresh, TYPING_PAUSE_MS);
    };
    editor.on('update', later);
    return () => {
      clearTimeout(timer);
      editor.off('update', later);
    };
  }, [editor, room, missionId, isDraft]);
  return [...places].map(([blockId, place]) =>
    createPortal(
      ends
        .filter((end) => end.blockId === blockId)
        .map(({ task }) => (
          <TaskLink key={task.id} className={styles.chip} missionId={missionId} task={task} editor={editor} />
        )),
      place,
      blockId,
    ),
  );
}

/** The ids are JSON, so that the places outlast a refetch. */
function usePlaces({ view }: Editor, blockIds: string): Places {
  const places = useMemo(() => {
    const place = (): HTMLElement =>
      Object.assign(document.createElement('div'), { className: styles.chips });
    return new Map((JSON.parse(blockIds) as string[]).map((id) => [id, place()]));
  }, [blockIds]);
  useEffect(() => {
    showPlaces(view, places);
    return () => showPlaces(view, new Map());
  }, [view, places]);
  return places;
}

interface TaskLinkProps extends Pick<ComponentProps<'a'>, 'className'> {
  missionId: string;
  task: MissionTask;
  editor: Editor;
}

/** Lights up the task's passages while it is pointed at. */
export function TaskLink({ missionId, task, editor, className }: TaskLinkProps): ReactElement {
  const view = viewOfTask(task);
  const light = (hovered: string[]) => (): void => showRelated(editor, { hovered });
  return (
    <Link
      to={hrefOf({ type: 'mission', id: missionId })}
      search={{ task: task.id }}
      className={className}
      onPointerEnter={light(task.blocks)}
      onPointerLeave={light([])}
      onFocus={light(task.blocks)}
      onBlur={light([])}
    >
      <span aria-hidden>
        <StateIcon {...view} />
      </span>
      <strong>{task.title}</strong> <small>{view.label}</small>
    </Link>
  );
}
