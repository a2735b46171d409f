import { Check } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { VisuallyHidden } from '../../ui/index.ts';
import styles from './agent-setup.module.css';

export function Steps({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <ol className={styles.steps} aria-label={label}>
      {children}
    </ol>
  );
}

interface StepProps {
  title: string;
  isDone: boolean;
  description: ReactNode;
  children?: ReactNode;
}

export function Step({ title, isDone, description, children }: StepProps): ReactElement {
  return (
    <li className={styles.step} data-done={isDone || undefined}>
      <span className={styles.marker} aria-hidden>
        {isDone && <Check size={14} />}
      </span>
      <div className={styles.stepBody}>
        <div>
          <h2>
            {title}
            {isDone && <VisuallyHidden> (done)</VisuallyHidden>}
          </h2>
          <p>{description}</p>
        </div>
        {children}
      </div>
    </li>
  );
}
