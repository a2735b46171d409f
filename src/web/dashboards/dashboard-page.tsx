import { useNavigate, useSearch } from '@tanstack/react-router';
import { Copy, LayoutDashboard, PencilLine, Printer } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Dashboard } from '../../common/operations/dashboards.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { ScheduleMenuItem } from '../schedules/index.ts';
import { HeaderControls, hrefOf, ResourcePage } from '../shell/index.ts';
import { Button, EmptyState, Loaded, MenuItem, RelativeTime } from '../ui/index.ts';
import { DraftBoard } from './editing/draft-board.tsx';
import styles from './page.module.css';
import { publishedSource } from './sources.tsx';
import { BoardView } from './view/board-view.tsx';

/** Nothing tells a dashboard that a notebook has changed, so an editor's page asks. */
const CELL_CHECK_MS = 10_000;

export function DashboardPage({ id }: { id: string }): ReactElement {
  return (
    <ResourcePage id={id} menuItems={(resource) => <MenuItems resource={resource} />}>
      <DashboardBody id={id} />
    </ResourcePage>
  );
}

function MenuItems({ resource: { id, name, actions } }: { resource: Resource }): ReactElement {
  const navigate = useNavigate();
  const duplicate = useAction(api.dashboards.duplicate, {
    onSuccess: (copy) => navigate({ to: hrefOf(copy) }),
  });
  return (
    <>
      <ScheduleMenuItem id={id} type="dashboard" name={name} />
      {/* Once the menu has closed, or it would be on the paper. */}
      <MenuItem icon={Printer} onSelect={() => setTimeout(print)}>
        Print
      </MenuItem>
      {actions.includes('edit') && (
        <MenuItem icon={Copy} onSelect={() => duplicate.mutate({ id })}>
          Duplicate
        </MenuItem>
      )}
    </>
  );
}

function DashboardBody({ id }: { id: string }): ReactElement {
  const showsCells = useApi(api.dashboards.get, { id }, { enabled: false }).data?.draft?.widgets.some(
    (widget) => widget.notebookId,
  );
  const refetchInterval = showsCells ? CELL_CHECK_MS : false;
  const query = useApi(api.dashboards.get, { id }, { watch: id, staleTime: 1000, refetchInterval });
  return <Loaded query={query}>{(dashboard) => <OpenDashboard dashboard={dashboard} />}</Loaded>;
}

function OpenDashboard({ dashboard }: { dashboard: Dashboard }): ReactElement {
  const { id, name, draft, published } = dashboard;
  const navigate = useNavigate();
  const { view }: { view?: unknown } = useSearch({ strict: false });
  const show = (next: 'published' | undefined): void =>
    void navigate({ to: '.', search: (search: object) => ({ ...search, view: next }) });
  if (draft && (view !== 'published' || !published))
    return <DraftBoard dashboard={dashboard} draft={draft} onShowPublished={() => show('published')} />;
  if (!published)
    return (
      <EmptyState
        icon={LayoutDashboard}
        title="Not published yet"
        description={`It appears here once ${dashboard.owner.name} or another editor publishes it.`}
      />
    );
  return (
    <>
      {draft && (
        <div className={styles.bar}>
          <p>
            Viewers see this. Published <RelativeTime at={published.publishedAt} />
            {published.publishedBy && ` by ${published.publishedBy.name}`}.
          </p>
          <Button icon={PencilLine} onClick={() => show(undefined)}>
            Back to the draft
          </Button>
        </div>
      )}
      <BoardView
        board={published}
        source={publishedSource(id, published.revision)}
        title={name}
        place={(controls) => <HeaderControls>{controls}</HeaderControls>}
        empty={<EmptyState icon={LayoutDashboard} title="This dashboard has no widgets" />}
      />
    </>
  );
}
