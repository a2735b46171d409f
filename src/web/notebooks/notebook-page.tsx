import { Download, Keyboard } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { NOTEBOOK_SCHEMA_VERSION } from '../../common/notebooks/model.ts';
import type { Connector } from '../../common/operations/connectors.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import type { Resource } from '../../common/operations/resources.ts';
import type { Table } from '../../common/operations/tables.ts';
import { api, useApi } from '../api/index.ts';
import { prefetchFirstRows } from '../queries/index.ts';
import { type OpenRoom, Room } from '../rooms/index.ts';
import { ResourcePage } from '../shell/index.ts';
import { download, ErrorState, MenuItem, SkeletonRows } from '../ui/index.ts';
import { CellCommands } from './cell-commands.ts';
import { CellRuns } from './cell-runs.ts';
import { NotebookThreads } from './comments/cell-threads.tsx';
import { tablesInput } from './data/tables.ts';
import { Notebook } from './notebook.tsx';
import { NotebookMenuItems } from './notebook-menu.tsx';
import { NotebookParameters } from './notebook-parameters.ts';
import { SessionContext } from './session.ts';
import { showShortcuts } from './shortcuts-dialog.tsx';

/** About how many results are in view, or near it, when a notebook opens. */
const FIRST_RESULTS = 2;

/** Starts on what the cells will need while the resource and the room are still loading. */
function HeadStart({ id }: { id: string }): null {
  const outputs = useApi(api.notebooks.outputs, { id }).data?.items;
  useApi(api.tables.list, tablesInput(id));
  const prefetch = useEffectEvent(() => {
    for (const { result } of outputs?.slice(0, FIRST_RESULTS) ?? [])
      if (result?.columns.length) prefetchFirstRows(result);
  });
  const isLoaded = outputs !== undefined;
  useEffect(() => {
    if (isLoaded) prefetch();
  }, [isLoaded]);
  return null;
}

export function NotebookPage({ id }: { id: string }): ReactElement {
  const menuItems = (resource: Resource): ReactElement => (
    <>
      <NotebookMenuItems resource={resource} />
      <MenuItem icon={Download} onSelect={() => download(api.notebooks.export.url({ id, format: 'ipynb' }))}>
        Export for Jupyter
      </MenuItem>
      <MenuItem icon={Download} onSelect={() => download(api.notebooks.export.url({ id, format: 'md' }))}>
        Export as Markdown
      </MenuItem>
      <MenuItem icon={Keyboard} onSelect={showShortcuts}>
        Keyboard shortcuts
      </MenuItem>
    </>
  );
  return (
    <>
      <HeadStart id={id} />
      <ResourcePage id={id} menuItems={menuItems}>
        {(resource) => <NotebookBody resource={resource} />}
      </ResourcePage>
    </>
  );
}

/** Results and tables load beside the room, and the cells wait for all three, so the page is laid out once. */
function NotebookBody({ resource }: { resource: Resource }): ReactElement {
  const { id } = resource;
  // They were asked for a moment ago, and the watch asks again as it connects.
  const watched = { watch: id, staleTime: 1000 };
  const outputs = useApi(api.notebooks.outputs, { id }, watched);
  const tables = useApi(api.tables.list, tablesInput(id), watched);
  const connectors = useApi(api.connectors.list, { limit: 500 }).data?.items;
  const failed = [outputs, tables].find(({ error }) => error);
  const waiting = failed ? <ErrorState error={failed.error} onRetry={failed.refetch} /> : <SkeletonRows />;
  const loaded = outputs.data && tables.data && { outputs: outputs.data.items, tables: tables.data.items };
  return (
    <Room id={id} schemaVersion={NOTEBOOK_SCHEMA_VERSION} mayComment={resource.actions.includes('comment')}>
      {(room) =>
        loaded ? (
          <OpenNotebook resource={resource} room={room} connectors={connectors} {...loaded} />
        ) : (
          waiting
        )
      }
    </Room>
  );
}

interface OpenNotebookProps {
  resource: Resource;
  room: OpenRoom;
  connectors: Connector[] | undefined;
  outputs: CellOutput[];
  tables: Table[];
}

function OpenNotebook({ resource, room, connectors, outputs, tables }: OpenNotebookProps): ReactElement {
  const { id, name } = resource;
  const { doc, awareness, canEdit: mayEdit, whenSaved } = room;
  const mayRun = resource.actions.includes('run');
  const [commands] = useState(() => new CellCommands(doc));
  const [parameters] = useState(() => new NotebookParameters(doc));
  const [runs] = useState(() => new CellRuns(id, doc, room.whenSaved, parameters));
  const session = useMemo(
    () => ({ id, name, doc, awareness, mayEdit, mayRun, connectors, commands, runs, parameters, whenSaved }),
    [id, name, doc, awareness, mayEdit, mayRun, connectors, commands, runs, parameters, whenSaved],
  );
  return (
    <SessionContext value={session}>
      <NotebookThreads resource={resource}>
        <Notebook outputs={outputs} tables={tables} />
      </NotebookThreads>
    </SessionContext>
  );
}
