import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Download, File } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import { API_PREFIX } from '../../common/operations/contract.ts';
import type { DiffHunk } from '../../common/runs/diff.ts';
import { api, keyOf } from '../api/index.ts';
import { HunkLines } from '../diffs/index.ts';
import { Button, EmptyState, Loaded } from '../ui/index.ts';
import styles from './workspace.module.css';

const MAX_SHOWN_LENGTH = 1024 * 1024;

const WHY = { action: 'Ask why of', isSelected: () => false, below: () => null };

interface Props {
  id: string;
  branch: string;
  path: string;
}

/** The file as a hunk that changes nothing, or null if it is not text that can be shown. */
async function readLines(input: Props, signal: AbortSignal): Promise<DiffHunk | null> {
  const text = await (await api.workspaces.file(input, { signal })).text();
  if (text.length > MAX_SHOWN_LENGTH || text.includes('\0')) return null;
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => ` ${line}`);
  return { oldStart: 1, newStart: 1, oldLines: lines.length, newLines: lines.length, heading: '', lines };
}

export function FileView(input: Props): ReactElement {
  const { id, branch, path } = input;
  const file = useQuery({
    queryKey: keyOf(api.workspaces.file, input),
    queryFn: ({ signal }) => readLines(input, signal),
  });
  const navigate = useNavigate();
  const askWhy = ({ target }: MouseEvent): void => {
    const line = (target as HTMLElement).dataset.new;
    if (line)
      void navigate({ to: `/workspaces/${id}/why` as string, search: { at: `${path}:${line}`, branch } });
  };
  const unshown = (
    <EmptyState icon={File} title="This file is binary, or too large to show">
      <Button asChild icon={Download}>
        <a href={`${API_PREFIX}/workspaces/${id}/file?${new URLSearchParams({ branch, path })}`}>Download</a>
      </Button>
    </EmptyState>
  );
  const show = (hunk: DiffHunk): ReactElement => (
    <section className={styles.source} aria-label={path} onClickCapture={askWhy}>
      <HunkLines plain hunk={hunk} path={path} annotations={WHY} />
    </section>
  );
  return <Loaded query={file}>{(hunk) => (hunk ? show(hunk) : unshown)}</Loaded>;
}
