import { Fragment, type ReactElement, type ReactNode } from 'react';
import { FormDialog } from './dialog.tsx';
import { createStore, useStore } from './store.ts';

const dialogs = createStore<{ key: number; node: ReactNode }[]>([]);
let opened = 0;

/** Shows a dialog from any handler: `openDialog((close) => <MyDialog onClose={close} />)`. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  const key = ++opened;
  const node = render(() => dialogs.set(dialogs.get().filter((dialog) => dialog.key !== key)));
  dialogs.set([...dialogs.get(), { key, node }]);
}

export function closeDialogs(): void {
  dialogs.set([]);
}

export function DialogHost(): ReactElement[] {
  return useStore(dialogs).map(({ key, node }) => <Fragment key={key}>{node}</Fragment>);
}

interface Question {
  title: string;
  description: ReactNode;
  confirmLabel: string;
  danger?: boolean;
}

/** Asks before what cannot be undone. For all else, act and offer Undo in a toast. */
export function askToConfirm({ confirmLabel, danger = true, ...text }: Question): Promise<boolean> {
  return new Promise((resolve) => {
    openDialog((close) => {
      const answer = (confirmed: boolean) => (): void => {
        close();
        resolve(confirmed);
      };
      const handlers = { onClose: answer(false), onSubmit: answer(true) };
      return <FormDialog size="sm" submitLabel={confirmLabel} danger={danger} {...text} {...handlers} />;
    });
  });
}
