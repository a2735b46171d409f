import { askToConfirm } from '../../ui/index.ts';

/** A stray Escape must not lose what was typed into a dialog. */
export async function closeUnlessKept(hasChanges: boolean, close: () => void): Promise<void> {
  const question = {
    title: 'Discard what you typed?',
    description: 'It has not been saved.',
    confirmLabel: 'Discard',
  };
  if (!hasChanges || (await askToConfirm(question))) close();
}
