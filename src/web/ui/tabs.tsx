import type { LucideIcon } from 'lucide-react';
import { Tabs as Primitive, RadioGroup } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { cx } from './class-names.ts';
import styles from './tabs.module.css';

interface ChoiceProps<Value extends string> {
  /** The accessible name of the set. */
  label: string;
  value: Value;
  onChange(value: Value): void;
  options: readonly { value: Value; label: ReactNode; icon?: LucideIcon }[];
  className?: string;
}

/** Where the row is wider than the screen. `scrollIntoView` would move the page too. */
function centre(tab: HTMLElement | null): void {
  const row = tab?.parentElement;
  if (!tab || !row) return;
  const [own, all] = [tab.getBoundingClientRect(), row.getBoundingClientRect()];
  row.scrollLeft += own.left - all.left - (all.width - own.width) / 2;
}

/** Underlined tabs. Its children are a `TabPanel` for each option. */
export function Tabs<Value extends string>(
  props: ChoiceProps<Value> & { children: ReactNode },
): ReactElement {
  const { label, value, onChange, options, className, children } = props;
  return (
    <Primitive.Root className={className} value={value} onValueChange={(next) => onChange(next as Value)}>
      <Primitive.List className={styles.tabs} aria-label={label}>
        {options.map(({ icon: Icon, ...option }) => (
          <Primitive.Trigger
            key={option.value}
            value={option.value}
            ref={option.value === value ? centre : undefined}
          >
            {Icon && <Icon size={14} />}
            {option.label}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {children}
    </Primitive.Root>
  );
}

/** With `forceMount` it keeps its state, hidden, while another tab shows. */
export function TabPanel({ className, ...rest }: ComponentProps<typeof Primitive.Content>): ReactElement {
  return <Primitive.Content className={cx(styles.panel, className)} {...rest} />;
}

/** Tabs that each have a URL. Its children are links; the one with `aria-current` is underlined. */
export function TabLinks({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {children}
    </nav>
  );
}

export function SegmentedControl<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  const { label, value, onChange, options, className } = props;
  return (
    <RadioGroup.Root
      className={cx(styles.segments, className)}
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
    >
      {options.map(({ icon: Icon, ...option }) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {Icon && <Icon size={14} />}
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
