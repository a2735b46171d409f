import { ExternalLink } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PageOfType } from '../../common/operations/visits.ts';
import { ChartMessage, ResultChart } from '../queries/index.ts';
import { EmptyState, RelativeTime, useDocumentTitle } from '../ui/index.ts';
import styles from './public.module.css';
import { Unopened } from './unopened.tsx';
import { readable, usePublicPage, useToken } from './visit.ts';

/** Any site may frame this page, so it shows a chart or nothing, and leads nowhere in the app. */
export function EmbedPage(): ReactElement {
  const { page, ...failure } = usePublicPage();
  useDocumentTitle((page?.type === 'chart' && page.title) || 'Chart');
  return (
    <main className={styles.frame}>
      {!page && <Unopened {...failure} />}
      {page?.type === 'chart' && <EmbeddedChart {...page} />}
      {page && page.type !== 'chart' && (
        <EmptyState
          icon={ExternalLink}
          title="Only a chart can be embedded"
          description="This link is to a whole page."
        />
      )}
    </main>
  );
}

export function EmbeddedChart({ title, result }: PageOfType<'chart'>): ReactElement {
  const token = useToken();
  if (!result?.chart) return <ChartMessage>This chart has no data just now.</ChartMessage>;
  return (
    <div className={styles.embed}>
      <ResultChart isConfined result={readable(token, result)} settings={{ ...result.chart, title }} />
      <footer>
        Updated <RelativeTime at={result.createdAt} />
      </footer>
    </div>
  );
}
