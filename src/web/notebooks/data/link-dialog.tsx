import { Table2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Table } from '../../../common/operations/tables.ts';
import { api, useAction, usePagedApi } from '../../api/index.ts';
import {
  Button,
  Dialog,
  EmptyState,
  List,
  ListRow,
  Loaded,
  LoadMore,
  SearchInput,
  useDebounced,
} from '../../ui/index.ts';
import type { NotebookSession } from '../session.ts';
import { showTable } from './uploads.tsx';

interface LinkDialogProps {
  session: NotebookSession;
  /** Those that the notebook has already. */
  present: Table[];
  onClose(): void;
}

/** Offers the tables that the member may view. */
export function LinkDialog({ session, present, onClose }: LinkDialogProps): ReactElement {
  const [search, setSearch] = useState('');
  const input = {
    view: 'recent' as const,
    types: ['table' as const],
    search: useDebounced(search).trim() || undefined,
  };
  const query = usePagedApi(api.resources.list, input, { keepPrevious: true });
  const link = useAction(api.tables.link, {
    onSuccess({ sqlName }) {
      onClose();
      showTable(session, { name: sqlName }, null);
    },
  });
  return (
    <Dialog
      title="Use a table from the Library"
      description="It stays where it is. Only those who may view it can run the cells that read it, but everyone here sees their results."
      onClose={onClose}
    >
      <SearchInput
        label="Find a table"
        data-autofocus
        maxLength={200}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Loaded query={query}>
        {(all) => {
          const offered = all.filter(({ id }) => !present.some((table) => table.id === id));
          if (offered.length === 0)
            return (
              <EmptyState
                icon={Table2}
                title="No other tables"
                description="Files that you upload, or that are shared with you, appear here."
              />
            );
          return (
            <List label="Tables">
              {offered.map(({ id, name, owner }) => (
                <ListRow
                  key={id}
                  leading={<Table2 />}
                  title={name}
                  description={owner.name}
                  trailing={
                    <Button
                      size="sm"
                      aria-label={`Use ${name}`}
                      disabled={link.isPending}
                      onClick={() => link.mutate({ id, notebookId: session.id })}
                    >
                      Use
                    </Button>
                  }
                />
              ))}
            </List>
          );
        }}
      </Loaded>
      <LoadMore query={query} />
    </Dialog>
  );
}
