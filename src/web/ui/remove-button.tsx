import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from './button.tsx';
import { askToConfirm } from './dialog-host.tsx';

interface RemoveButtonProps {
  verb: 'Remove' | 'Revoke' | 'Delete';
  name: string;
  /** What follows from it. */
  description: string;
  onConfirm(): void;
}

/** The cross at a row's end, for what cannot be brought back. It asks first. */
export function RemoveButton({ verb, name, description, onConfirm }: RemoveButtonProps): ReactElement {
  async function ask(): Promise<void> {
    if (await askToConfirm({ title: `${verb} “${name}”?`, description, confirmLabel: verb })) onConfirm();
  }
  return <IconButton icon={X} label={`${verb} ${name}`} onClick={ask} />;
}
