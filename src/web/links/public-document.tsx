import { lazy, type ReactElement, type ReactNode, Suspense } from 'react';
import type { PageOfType } from '../../common/operations/visits.ts';
import { Reader } from '../documents/reader.tsx';
import styles from './public.module.css';
import { imageAddress, useToken } from './visit.ts';

const ShownResult = lazy(async () => ({ default: (await import('./exhibit.tsx')).ShownResult }));

export function PublicDocument({ name, blocks, evidence }: PageOfType<'document'>): ReactElement {
  const token = useToken();
  function card(id: string): ReactNode {
    const found = evidence.find((each) => each.id === id);
    if (!found) return null;
    const { title, result } = found;
    const chart = result.chart && { ...result.chart, title: undefined };
    return (
      <section className={styles.card} aria-label={`Evidence: ${title}`}>
        <header>{title}</header>
        <Suspense>
          <ShownResult key={result.id} result={{ ...result, chart }} />
        </Suspense>
      </section>
    );
  }
  return (
    <Reader name={name} blocks={blocks} imageAddress={(image) => imageAddress(token, image)} card={card} />
  );
}
