import { keepPreviousData, type UseQueryOptions, useQueries, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Result } from '../../../common/operations/results.ts';
import type { Row } from '../../../common/results/columns.ts';
import type { View } from '../../../common/results/views.ts';
import { api, keyOf, queryClient } from '../../api/index.ts';
import { useDebounced } from '../../ui/index.ts';
import { type Readable, readerOf } from '../reader.ts';
import { indexesOf, type Span } from './geometry.ts';
import type { RowSource } from './row-source.ts';

/** What a grid or a chart must know of a result. */
export type ResultRef = Pick<Result, 'id' | 'columns' | 'rowCount'> & Readable;

const PAGE_ROWS = 100;
const ROWS_AHEAD = 30;
const MOST_ROWS_A_REQUEST = 10_000;
/** Dragging the scroll bar passes many pages, and only the one where it rests is wanted. */
const SETTLE_MS = 50;

interface Page {
  result: ResultRef;
  view: View;
  rows: Row[];
  total: number;
}

interface ResultRows {
  source: RowSource | undefined;
  /** The view that `source` shows, which is the one before while a new one loads. */
  shown: View;
  isChanging: boolean;
  error: Error | null | undefined;
  retry(): void;
  setRowsInView(rows: Span): void;
}

/** The rows of a result, fetched a page at a time as they come into view. */
export function useResultRows(result: ResultRef, view: View): ResultRows {
  const [inView, setRowsInView] = useState<Span>({ start: 0, end: 0 });
  const first = useQuery({ ...pageQuery(result, view, 0), placeholderData: keepPreviousData });
  const shown = first.data;

  const from = useDebounced(Math.floor(Math.max(0, inView.start - ROWS_AHEAD) / PAGE_ROWS), SETTLE_MS);
  const to = useDebounced(
    Math.ceil(Math.min(shown?.total ?? 0, inView.end + ROWS_AHEAD) / PAGE_ROWS),
    SETTLE_MS,
  );
  const wanted = indexesOf({ start: from, end: Math.min(to, from + 3) });
  const pages = useQueries({
    queries: shown ? wanted.map((page) => pageQuery(shown.result, shown.view, page)) : [],
  });

  const failed = [first, ...pages].filter((query) => query.error);
  return {
    source: shown && sourceOf(shown),
    shown: shown?.view ?? view,
    isChanging: first.isPlaceholderData || pages.some((page) => page.isPending),
    error: failed[0]?.error,
    retry: () => Promise.all(failed.map((query) => query.refetch())),
    setRowsInView,
  };
}

/** Takes in first rows that came with another answer, so that a grid need not ask for them. */
export function rememberFirstRows(result: ResultRef, rows: Row[]): void {
  if (rows.length < Math.min(PAGE_ROWS, result.rowCount)) return;
  const page: Page = { result, view: {}, rows: rows.slice(0, PAGE_ROWS), total: result.rowCount };
  queryClient.setQueryData(pageQuery(result, {}, 0).queryKey, page);
}

/** Asks for the first rows of a result whose grid is about to be shown. */
export function prefetchFirstRows(result: ResultRef): void {
  void queryClient.prefetchQuery(pageQuery(result, {}, 0));
}

/** Fetches the top of a view before it is shown, and so finds out whether the server accepts it. */
export async function loadFirstRows(result: ResultRef, view: View): Promise<void> {
  await queryClient.fetchQuery(pageQuery(result, view, 0));
}

function pageQuery(result: ResultRef, view: View, page: number): UseQueryOptions<Page> {
  const rows = { start: page * PAGE_ROWS, end: (page + 1) * PAGE_ROWS };
  return {
    queryKey: keyOf(api.results.rows, { id: result.id, view, page }),
    queryFn: ({ signal }) => fetchRows(result, view, rows, signal),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 60_000,
  };
}

function sourceOf({ result, view, total, rows: sample }: Page): RowSource {
  const rowAt = (index: number): Row | undefined => {
    const { queryKey } = pageQuery(result, view, Math.floor(index / PAGE_ROWS));
    return queryClient.getQueryData<Page>(queryKey)?.rows[index % PAGE_ROWS];
  };
  async function read(span: Span): Promise<Row[]> {
    const atHand = span.end - span.start <= PAGE_ROWS ? indexesOf(span).map(rowAt) : undefined;
    if (atHand?.every((row) => row !== undefined)) return atHand;
    return (await fetchRows(result, view, span)).rows;
  }
  return { columns: result.columns, rowCount: total, sample, rowAt, read };
}

/** The server sends fewer rows than asked for when they are very long, so this asks until it has them all. */
export async function fetchRows(
  result: ResultRef,
  view: View,
  span: Span,
  signal?: AbortSignal,
): Promise<Page> {
  const rows: Row[] = [];
  for (;;) {
    const offset = span.start + rows.length;
    const limit = Math.min(span.end - offset, MOST_ROWS_A_REQUEST);
    const page = await readerOf(result).rows({ id: result.id, ...view, offset, limit }, { signal });
    rows.push(...page.rows);
    const isWhole = page.rows.length === 0 || span.start + rows.length >= Math.min(span.end, page.total);
    if (isWhole) return { result, view, rows, total: page.total };
  }
}
