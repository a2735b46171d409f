// What missions add to a document's page. The views load only for a document that has one.
import { ListPlus, Route } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { selectedBlockIds } from '../../decisions/use-blocks.ts';
import type { OpenDocument, Panel } from '../../documents/additions.ts';
import { IconButton } from '../../ui/index.ts';
import { useMissionsOf } from './use-missions.ts';

export { taskMarks } from './task-marks.ts';

const TITLE_LENGTH = 80;

const LockNotice = lazy(async () => ({ default: (await import('./lock-notice.tsx')).LockNotice }));
const TaskChips = lazy(async () => ({ default: (await import('./task-chips.tsx')).TaskChips }));

export const MISSION_PANEL: Panel = {
  name: 'mission',
  label: 'Mission',
  icon: Route,
  useCount: ({ id }) => useMissionsOf(id).all?.filter(({ needsPerson }) => needsPerson).length,
  Component: lazy(async () => ({ default: (await import('./panel.tsx')).MissionPanel })),
};

export function PlanLock({ resource }: OpenDocument): ReactNode {
  const { locking } = useMissionsOf(resource.id);
  return locking && <LockNotice mission={locking} />;
}

export function TasksInText(opened: OpenDocument): ReactNode {
  const { current } = useMissionsOf(opened.resource.id);
  return current && <TaskChips key={current.id} missionId={current.id} {...opened} />;
}

export function MakeTaskButton({ resource, room, editor }: OpenDocument): ReactNode {
  const { all } = useMissionsOf(resource.id);
  async function makeTask(): Promise<void> {
    const { doc, selection } = editor.state;
    const goal = doc.textBetween(selection.from, selection.to, '\n').trim();
    const [sentence = ''] = goal.split(/\n|[.!?](?:\s|$)/, 1);
    const title = sentence.length > TITLE_LENGTH ? '' : sentence;
    const blocks = selectedBlockIds(editor);
    const { editTask } = await import('../editing/task-dialog.tsx');
    editTask(all?.find(({ state }) => state === 'draft') ?? { document: resource }, { title, goal, blocks });
  }
  return room.canEdit && all && <IconButton icon={ListPlus} label="Make a task" onClick={makeTask} />;
}
