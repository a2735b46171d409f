import { useNavigate } from '@tanstack/react-router';
import { Copy, History, LayoutTemplate, Presentation, ScrollText } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { StoredImagesItem } from '../attachments/stored-images.tsx';
import { ScheduleMenuItem } from '../schedules/index.ts';
import { hrefOf } from '../shell/index.ts';
import { MenuItem, MenuSeparator, toast } from '../ui/index.ts';
import { usePlace } from './place.ts';

export function NotebookMenuItems({ resource: { id, name, actions } }: { resource: Resource }): ReactElement {
  const [, go] = usePlace();
  const navigate = useNavigate();
  const mayEdit = actions.includes('edit');
  const duplicate = useAction(api.notebooks.duplicate, {
    invalidates: [api.resources.list],
    onSuccess(copy) {
      toast('This is your copy', { description: 'It is in your own folder. Run it to get results.' });
      for (const note of copy.notes) toast(note);
      return navigate({ to: hrefOf(copy) });
    },
  });
  return (
    <>
      <MenuItem icon={Presentation} onSelect={() => go({ present: 1 })}>
        Present
      </MenuItem>
      {mayEdit && (
        <MenuItem icon={History} onSelect={() => go({ panel: 'history' })}>
          History
        </MenuItem>
      )}
      {actions.includes('run') && <ScheduleMenuItem id={id} type="notebook" name={name} />}
      <MenuItem icon={ScrollText} onSelect={() => go({ panel: 'queries' })}>
        Your past queries
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Copy} onSelect={() => duplicate.mutate({ id })}>
        Duplicate
      </MenuItem>
      {mayEdit && <TemplateItem id={id} />}
      {mayEdit && <StoredImagesItem id={id} />}
      <MenuSeparator />
    </>
  );
}

function TemplateItem({ id }: { id: string }): ReactElement {
  const isTemplate = useApi(api.templates.list, { notebookId: id }).data?.items.length === 1;
  const toggle = useAction(isTemplate ? api.templates.remove : api.templates.add, {
    onSuccess: () =>
      isTemplate
        ? toast('No longer a template')
        : toast('Now a template', { description: 'Whoever may view it finds it under New, From template.' }),
  });
  return (
    <MenuItem icon={LayoutTemplate} onSelect={() => toggle.mutate({ id })}>
      {isTemplate ? 'Stop offering as a template' : 'Offer as a template'}
    </MenuItem>
  );
}
