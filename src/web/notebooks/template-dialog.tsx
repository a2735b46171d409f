import { LayoutTemplate } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import {
  Button,
  Dialog,
  EmptyState,
  List,
  ListRow,
  Loaded,
  LoadMore,
  openDialog,
  toast,
} from '../ui/index.ts';

/** Resolves to the new notebook, or to nothing if no template is chosen. */
export function createFromTemplate(folderId: string): Promise<Resource | undefined> {
  return new Promise((resolve) => {
    openDialog((close) => (
      <TemplateDialog
        folderId={folderId}
        onDone={(made) => {
          close();
          resolve(made);
        }}
      />
    ));
  });
}

function TemplateDialog({
  folderId,
  onDone,
}: {
  folderId: string;
  onDone(made?: Resource): void;
}): ReactElement {
  const templates = usePagedApi(api.templates.list, {}, { staleTime: 0 });
  const create = useAction(api.notebooks.duplicate, {
    onSuccess(copy) {
      for (const note of copy.notes) toast(note);
      onDone(copy);
    },
  });
  const rowOf = ({ id, name, owner }: Resource): ReactElement => (
    <ListRow
      key={id}
      leading={<LayoutTemplate />}
      title={name}
      description={owner.name}
      trailing={
        <Button
          aria-label={`Use ${name}`}
          loading={create.isPending && create.variables.id === id}
          onClick={() => create.isPending || create.mutate({ id, name, folderId })}
        >
          Use
        </Button>
      }
    />
  );
  const empty = (
    <EmptyState
      icon={LayoutTemplate}
      title="No templates yet"
      description="Choose “Offer as a template” in a notebook’s menu. Whoever may view that notebook then finds it here."
    />
  );
  return (
    <Dialog title="New from template" onClose={() => onDone()}>
      <Loaded query={templates}>
        {(all) => (all.length > 0 ? <List label="Templates">{all.map(rowOf)}</List> : empty)}
      </Loaded>
      <LoadMore query={templates} />
    </Dialog>
  );
}
