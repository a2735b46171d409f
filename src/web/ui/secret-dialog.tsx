import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';
import { CopyField } from './copy.tsx';
import { Dialog } from './dialog.tsx';

interface SecretDialogProps {
  /** What the secret is, in lower case. */
  label: string;
  secret: string;
  onClose(): void;
  /** What to do with it. */
  children: ReactNode;
}

export function SecretDialog({ label, secret, onClose, children }: SecretDialogProps): ReactElement {
  const done = (
    <Button variant="primary" onClick={onClose}>
      Done
    </Button>
  );
  return (
    <Dialog
      title={`Copy your ${label}`}
      description="It is shown only this once."
      onClose={onClose}
      footer={done}
    >
      <CopyField label={label} value={secret} />
      <p>{children}</p>
    </Dialog>
  );
}
