import { Link } from '@tanstack/react-router';
import { Compass } from 'lucide-react';
import { type ComponentType, lazy, type ReactElement, Suspense } from 'react';
import { OpenInEditor } from '../ssh/index.ts';
import { EmptyState, Page, SkeletonRows, TabLinks } from '../ui/index.ts';
import styles from './environment.module.css';
import { EnvironmentActions } from './environment-actions.tsx';

const Terminal = lazy(async () => ({
  default: (await import('./environment-terminal.tsx')).EnvironmentTerminal,
}));

const HomeFiles = lazy(async () => ({ default: (await import('../files/home-files.tsx')).HomeFiles }));

/** A body fills the height that is left, as a flex column. */
const TABS: { href: string; label: string; Body: ComponentType }[] = [
  { href: '/environment', label: 'Terminal', Body: Terminal },
  { href: '/environment/files', label: 'Files', Body: HomeFiles },
];

export function EnvironmentPage({ id }: { id?: string }): ReactElement {
  const current = TABS.find(({ href }) => href === (id ? `/environment/${id}` : '/environment'));
  return (
    <Page
      title="Environment"
      layout="fill"
      actions={
        <>
          <OpenInEditor />
          <EnvironmentActions />
        </>
      }
    >
      <div className={styles.tabs}>
        <TabLinks label="Environment">
          {TABS.map(({ href, label }) => (
            <Link key={href} to={href} activeOptions={{ exact: true, includeSearch: false }}>
              {label}
            </Link>
          ))}
        </TabLinks>
      </div>
      <Suspense fallback={<SkeletonRows />}>
        {current ? (
          <current.Body />
        ) : (
          <EmptyState
            icon={Compass}
            title="There is no such page"
            description="Choose one of the tabs above."
          />
        )}
      </Suspense>
    </Page>
  );
}
