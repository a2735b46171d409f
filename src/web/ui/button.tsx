import type { LucideIcon } from 'lucide-react';
import { Slot } from 'radix-ui';
import type { ComponentProps, ReactElement } from 'react';
import styles from './button.module.css';
import { cx } from './class-names.ts';
import { Spinner } from './loading.tsx';
import { Tooltip } from './tooltip.tsx';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md' | 'lg';
  icon?: LucideIcon;
  /** Shows a spinner and ignores presses, but keeps the focus. */
  loading?: boolean;
  /** Gives the look to the one child, such as a link. */
  asChild?: boolean;
}

export function Button(props: ButtonProps): ReactElement {
  const { variant = 'secondary', size = 'md', icon: Icon, loading, asChild, children, ...rest } = props;
  const Root = asChild ? Slot.Root : 'button';
  return (
    <Root
      type={asChild ? undefined : 'button'}
      {...rest}
      aria-disabled={loading || undefined}
      onClick={loading ? (event) => event.preventDefault() : rest.onClick}
      className={cx(styles.button, styles[variant], styles[size], rest.className)}
    >
      {loading ? <Spinner /> : Icon && <Icon />}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Root>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  /** The accessible name, and the tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, className, ...rest }: IconButtonProps): ReactElement {
  return (
    <Tooltip label={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} className={cx(styles.square, className)} {...rest} />
    </Tooltip>
  );
}
