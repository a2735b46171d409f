// Each dialog's code arrives when it is asked for.
import type { ComponentProps } from 'react';
import { openDialog, toastError } from '../../ui/index.ts';
import type { VariableDialog } from './variable-dialog.tsx';
import type { WidgetDialog } from './widget-dialog.tsx';

export function editWidget(props: Omit<ComponentProps<typeof WidgetDialog>, 'onClose'>): void {
  import('./widget-dialog.tsx').then(
    (loaded) => openDialog((close) => <loaded.WidgetDialog {...props} onClose={close} />),
    toastError,
  );
}

export function editVariable(props: Omit<ComponentProps<typeof VariableDialog>, 'onClose'>): void {
  import('./variable-dialog.tsx').then(
    (loaded) => openDialog((close) => <loaded.VariableDialog {...props} onClose={close} />),
    toastError,
  );
}
