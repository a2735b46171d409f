import { Popover as Primitive } from 'radix-ui';
import type { ComponentProps, ReactElement } from 'react';
import { cx } from './class-names.ts';
import styles from './floating.module.css';

interface PopoverProps extends ComponentProps<typeof Primitive.Content> {
  trigger: ReactElement;
  /** The accessible name of the panel. */
  label: string;
  open?: boolean;
  onOpenChange?(open: boolean): void;
}

export function Popover(props: PopoverProps): ReactElement {
  const { trigger, label, open, onOpenChange, className, ...rest } = props;
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className={cx(styles.surface, styles.popover, className)}
          {...rest}
        />
      </Primitive.Portal>
    </Primitive.Root>
  );
}
