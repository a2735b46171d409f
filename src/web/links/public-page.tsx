import { lazy, type ReactElement, Suspense, useState } from 'react';
import type { PublicPage as Content } from '../../common/operations/visits.ts';
import { ControlsTarget } from '../shell/index.ts';
import { Logo, Page, SkeletonRows } from '../ui/index.ts';
import styles from './public.module.css';
import { Unopened } from './unopened.tsx';
import { usePublicPage } from './visit.ts';

const Notebook = lazy(async () => ({ default: (await import('./public-notebook.tsx')).PublicNotebook }));
const Document = lazy(async () => ({ default: (await import('./public-document.tsx')).PublicDocument }));
const Dashboard = lazy(async () => ({ default: (await import('./public-dashboard.tsx')).PublicDashboard }));
const Chart = lazy(async () => ({ default: (await import('./embed-page.tsx')).EmbeddedChart }));

export function PublicPage(): ReactElement {
  const { page, ...failure } = usePublicPage();
  const [controls, setControls] = useState<HTMLElement | null>(null);
  const title = (page && ('name' in page ? page.name : page.title)) || 'Public link';
  const heading = (
    <div className={styles.heading}>
      <Logo size={20} />
      <h1>{title}</h1>
    </div>
  );
  return (
    <main className={styles.frame}>
      <Page
        title={title}
        heading={heading}
        actions={<div ref={setControls} />}
        layout={page?.type === 'notebook' ? 'wide' : 'fill'}
      >
        <ControlsTarget value={controls}>
          <Suspense fallback={<SkeletonRows />}>
            {page ? <Body page={page} /> : <Unopened {...failure} />}
          </Suspense>
        </ControlsTarget>
      </Page>
    </main>
  );
}

function Body({ page }: { page: Content }): ReactElement {
  switch (page.type) {
    case 'notebook':
      return <Notebook {...page} />;
    case 'document':
      return <Document {...page} />;
    case 'dashboard':
      return <Dashboard {...page} />;
    case 'chart':
      return <Chart {...page} />;
  }
}
