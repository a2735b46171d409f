import { Switch as Primitive } from 'radix-ui';
import { type ReactElement, useId } from 'react';
import styles from './field.module.css';
import type { ToggleProps } from './field.tsx';

export function Switch({ label, onChange, ...rest }: ToggleProps): ReactElement {
  const id = useId();
  return (
    <label className={styles.toggle} htmlFor={id}>
      <Primitive.Root id={id} className={styles.switch} onCheckedChange={onChange} {...rest} />
      {label}
    </label>
  );
}
