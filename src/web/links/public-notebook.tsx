import { useQuery } from '@tanstack/react-query';
import { NotebookText } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { PageOfType } from '../../common/operations/visits.ts';
import { Markdown } from '../markdown/index.ts';
import { Badge, EmptyState } from '../ui/index.ts';
import { ShownResult } from './exhibit.tsx';
import styles from './public.module.css';
import { SourceCode } from './source-code.tsx';
import { imageAddress, useToken } from './visit.ts';

export function PublicNotebook({ cells }: PageOfType<'notebook'>): ReactNode {
  if (cells.length === 0) return <EmptyState icon={NotebookText} title="This notebook has nothing to show" />;
  return cells.map(({ id, kind, source, result }) =>
    kind === 'markdown' ? (
      <Markdown key={id} Attachment={Image} source={source ?? ''} />
    ) : (
      <section key={id} className={styles.card}>
        {source && <SourceCode source={source} language={kind} />}
        {result && <ShownResult key={JSON.stringify(result.columns)} result={result} />}
      </section>
    ),
  );
}

function Image({ name, alt }: { name: string; alt: string }): ReactElement {
  const token = useToken();
  const { data, error } = useQuery({
    queryKey: ['visits', 'image-address', token, name],
    queryFn: () => imageAddress(token, name),
  });
  return error ? (
    <Badge tone="warning">Image not available{alt && `: ${alt}`}</Badge>
  ) : (
    <img src={data} alt={alt} />
  );
}
