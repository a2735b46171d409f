// The draft as this page knows it.
import { hashKey } from '@tanstack/react-query';
import { useState } from 'react';
import type { WidgetContent } from '../../../common/dashboards/definition.ts';
import { hasCode } from '../../../common/errors.ts';
import type { Dashboard } from '../../../common/operations/dashboards.ts';
import { api, invalidate, keyOf, queryClient, useApi } from '../../api/index.ts';

export type Draft = NonNullable<Dashboard['draft']>;

/** For a dialog, which must see what others do while it is open. The page under it keeps this current. */
export function useDashboard(id: string): Dashboard & { draft: Draft } {
  const dashboard = useApi(api.dashboards.get, { id }, { enabled: false }).data as Dashboard;
  const [lastDraft, setLastDraft] = useState(dashboard.draft);
  // Someone whose access is taken away must still be able to copy what they have typed.
  if (dashboard.draft && dashboard.draft !== lastDraft) setLastDraft(dashboard.draft);
  return { ...dashboard, draft: (dashboard.draft ?? lastDraft) as Draft };
}

/** It can be newer than the one that is drawn. */
export function latestDraftOf(id: string): Draft | null | undefined {
  return queryClient.getQueryData<Dashboard>(keyOf(api.dashboards.get, { id }))?.draft;
}

export function revisionOf(id: string): number | undefined {
  return latestDraftOf(id)?.revision;
}

/** Shows the answer to an edit. If someone else's edit was in the way, shows theirs before it rejects. */
export async function applied<Answer extends Dashboard>(id: string, edit: Promise<Answer>): Promise<Answer> {
  const queryKey = keyOf(api.dashboards.get, { id });
  try {
    const answer = await edit;
    // An answer that is on its way may be older than this one.
    await queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData(queryKey, answer);
    void invalidate(api.dashboards.get, { id });
    return answer;
  } catch (error) {
    if (hasCode(error, 'conflict', 'not_found')) await invalidate(api.dashboards.get, { id });
    throw error;
  }
}

export const BLANK_WIDGET: WidgetContent = {
  kind: 'chart',
  title: '',
  text: '',
  notebookId: null,
  cellId: null,
  sql: null,
  connectorId: null,
  tables: {},
  rowLimit: null,
  chart: null,
  pivot: null,
  setsVariable: null,
};

export function contentOf(widget: WidgetContent): WidgetContent {
  const fields = Object.keys(BLANK_WIDGET) as (keyof WidgetContent)[];
  return Object.fromEntries(fields.map((field) => [field, widget[field]])) as WidgetContent;
}

/** The fields of `after` that are not as in `before`. */
export function changesTo<Thing extends object>(before: Thing, after: Thing): Partial<Thing> {
  const differs = (field: string): boolean =>
    hashKey([before[field as keyof Thing]]) !== hashKey([after[field as keyof Thing]]);
  return Object.fromEntries(Object.entries(after).filter(([field]) => differs(field))) as Partial<Thing>;
}
