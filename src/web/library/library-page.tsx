import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { SearchX, Table2, Users } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { useMe } from '../api/index.ts';
import { EmptyState, Page, SearchInput, TabLinks, useDebounced } from '../ui/index.ts';
import { FolderContents } from './folder-contents.tsx';
import { ImportZone } from './importing.tsx';
import styles from './library.module.css';
import { NewMenu } from './new-menu.tsx';
import { HitList, ResourceList } from './resource-list.tsx';
import { SampleGuide, Welcome } from './sample.tsx';
import { Trash } from './trash.tsx';

const TABS = [
  { view: undefined, label: 'Recent' },
  { view: 'mine', label: 'My folder' },
  { view: 'shared', label: 'Shared with me' },
  { view: 'tables', label: 'Tables' },
  { view: 'trash', label: 'Trash' },
];

export function LibraryPage(): ReactElement {
  const { homeFolderId } = useMe();
  const query: { view?: string; search?: string | number } = useSearch({ strict: false });
  const search = String(query.search ?? '');
  return (
    <ImportZone folderId={homeFolderId}>
      <Page title="Library" actions={<NewMenu folderId={homeFolderId} />}>
        <div className={styles.toolbar}>
          <TabLinks label="Library views">
            {TABS.map(({ view, label }) => (
              <Link key={label} to="/library" search={{ view }} activeOptions={{ exact: true }}>
                {label}
              </Link>
            ))}
          </TabLinks>
          <SearchBox view={query.view} search={search} />
        </div>
        {search ? <SearchResults search={search} /> : <View key={query.view} view={query.view} />}
      </Page>
    </ImportZone>
  );
}

/** Keeps what is typed in the address, so that Back returns to the results. */
function SearchBox({ view, search }: { view: string | undefined; search: string }): ReactElement {
  const navigate = useNavigate();
  const [draft, setDraft] = useState<string>();
  const settled = useDebounced(draft);
  const show = useEffectEvent((text: string) => {
    const next = text.trim() || undefined;
    if (next !== (search || undefined))
      void navigate({ to: '/library', search: { view, search: next }, replace: search !== '' });
  });
  useEffect(() => {
    if (settled !== undefined) show(settled);
  }, [settled]);
  return (
    <SearchInput
      label="Search the Library"
      className={styles.search}
      maxLength={200}
      value={draft ?? search}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={() => setDraft(undefined)}
    />
  );
}

function SearchResults({ search }: { search: string }): ReactElement {
  const empty = (
    <EmptyState
      icon={SearchX}
      title={`Nothing matches “${search}”`}
      description="Search looks at the names and text of the folders, notebooks, documents and tables that you can open."
    />
  );
  return <HitList search={search} empty={empty} />;
}

function View({ view }: { view: string | undefined }): ReactElement {
  const { homeFolderId } = useMe();
  switch (view) {
    case 'mine':
      return <FolderContents folderId={homeFolderId} mayAdd />;
    case 'shared': {
      const empty = (
        <EmptyState
          icon={Users}
          title="Nothing is shared with you yet"
          description="Folders, notebooks and documents that others share with you appear here."
        />
      );
      return <ResourceList label="Shared with me" filter={{ view: 'shared' }} empty={empty} />;
    }
    case 'tables': {
      const empty = (
        <EmptyState
          icon={Table2}
          title="No tables yet"
          description="Drop a CSV, JSON, Parquet or xlsx file here or on a notebook."
        />
      );
      return <ResourceList label="Tables" filter={{ view: 'recent', types: ['table'] }} empty={empty} />;
    }
    case 'trash':
      return <Trash />;
    case 'welcome':
      return <Welcome />;
    default:
      return (
        <>
          <SampleGuide />
          <ResourceList
            label="Recent"
            filter={{ view: 'recent', types: ['notebook', 'dashboard', 'document'] }}
            empty={<Welcome />}
          />
        </>
      );
  }
}
