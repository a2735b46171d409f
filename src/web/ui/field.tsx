import { ChevronDown, Search } from 'lucide-react';
import { type ComponentProps, createContext, type ReactElement, type ReactNode, use, useId } from 'react';
import { cx } from './class-names.ts';
import styles from './field.module.css';

const ControlAttributes = createContext<{
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

/** Labels and describes the Input, Textarea or Select inside it. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactElement {
  const id = useId();
  const note = error ?? hint;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div className={cx(styles.field, className)}>
      <label htmlFor={id}>{label}</label>
      <ControlAttributes value={{ id, 'aria-describedby': noteId, 'aria-invalid': Boolean(error) }}>
        {children}
      </ControlAttributes>
      {note && (
        <p id={noteId} className={error ? styles.error : styles.hint} role={error ? 'alert' : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}

interface Monospace {
  mono?: boolean;
}

export function Input({ mono, className, ...rest }: ComponentProps<'input'> & Monospace): ReactElement {
  const classes = cx(styles.control, mono && styles.mono, className);
  return <input autoComplete="off" {...use(ControlAttributes)} className={classes} {...rest} />;
}

export function Textarea({ mono, className, ...rest }: ComponentProps<'textarea'> & Monospace): ReactElement {
  const classes = cx(styles.control, styles.textarea, mono && styles.mono, className);
  return <textarea rows={3} {...use(ControlAttributes)} className={classes} {...rest} />;
}

export function SearchInput(props: ComponentProps<'input'> & { label: string }): ReactElement {
  const { label, className, ...rest } = props;
  return (
    <span className={cx(styles.search, className)}>
      <Search size={14} />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

interface SelectProps extends ComponentProps<'select'> {
  /** Without a border until hovered, for rows and toolbars. */
  quiet?: boolean;
}

/** The browser's own select, which is the best picker on a phone. Its children are `<option>`s. */
export function Select({ quiet, className, ...rest }: SelectProps): ReactElement {
  return (
    <span className={cx(styles.select, quiet && styles.quiet, className)}>
      <select {...use(ControlAttributes)} className={styles.control} {...rest} />
      <ChevronDown size={14} />
    </span>
  );
}

export interface ToggleProps {
  label: ReactNode;
  checked: boolean;
  onChange(checked: boolean): void;
  disabled?: boolean;
}

export function Checkbox({ label, onChange, ...rest }: ToggleProps): ReactElement {
  return (
    <label className={styles.toggle}>
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {label}
    </label>
  );
}
