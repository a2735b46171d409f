/** What other features use of the assistant. All that is heavy loads when it is shown, so put it in a `Suspense`. */
import { lazy } from 'react';

export { useAssistantsAvailable } from './available.ts';
export { AssistantButton, AssistantPanelHost, FixButton, useIsAssistantOpen } from './controls.tsx';
export { useSelectedCell } from './panel-state.ts';

/** `<Transcript chatId={id} />` follows a chat live, and scrolls. With `inline` it is as tall as its content. */
export const Transcript = lazy(async () => ({
  default: (await import('./transcript/transcript.tsx')).Transcript,
}));
