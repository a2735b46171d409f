// What evidence adds to a document's page. Grid and charts load when a card is first shown.
import { Pin } from 'lucide-react';
import { lazy } from 'react';
import type { OpenDocument } from '../documents/additions.ts';
import type { Choice } from '../documents/controls/block-choices.ts';

export const EvidenceBlock = lazy(async () => ({
  default: (await import('./evidence-card.tsx')).EvidenceBlock,
}));

export function evidenceChoice(opened: OpenDocument): Choice {
  return {
    label: 'Evidence',
    icon: Pin,
    keywords: 'notebook result chart query pin data',
    run: async () => (await import('./pin-dialog.tsx')).openPinDialog(opened),
  };
}
