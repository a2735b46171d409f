// What questions and decisions add to a document's page. The views load when they are first shown.
import { CircleHelp, Gavel } from 'lucide-react';
import { lazy } from 'react';
import { api, useApi } from '../api/index.ts';
import type { OpenDocument, Panel } from '../documents/additions.ts';
import type { Choice } from '../documents/controls/block-choices.ts';

export { relatedProse } from './related-prose.ts';

export const QuestionBlock = lazy(async () => ({
  default: (await import('./question-card.tsx')).QuestionBlock,
}));

export const DECISIONS_PANEL: Panel = {
  name: 'decisions',
  label: 'Decisions',
  icon: Gavel,
  useCount: ({ id }) =>
    useApi(api.questions.list, { id }, { watch: id }).data?.items.filter(({ state }) => state === 'open')
      .length,
  Component: lazy(async () => ({ default: (await import('./decisions-panel.tsx')).DecisionsPanel })),
};

export function questionChoice(opened: OpenDocument): Choice {
  return {
    label: 'Question',
    icon: CircleHelp,
    keywords: 'ask decision poll',
    run: async () => (await import('./ask-dialog.tsx')).openAskDialog(opened),
  };
}
