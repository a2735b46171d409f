import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Primitive } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { cx } from './class-names.ts';
import styles from './floating.module.css';
import { Kbd } from './text.tsx';

interface MenuProps extends ComponentProps<typeof Primitive.Content> {
  trigger: ReactElement;
  /** For a trigger that does more than open it. */
  open?: boolean;
  onOpenChange?(open: boolean): void;
}

/** An item may move the focus, to a dialog or an editor; the closing menu must not take it back. */
function leaveMovedFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function Menu({ trigger, open, onOpenChange, className, ...rest }: MenuProps): ReactElement {
  return (
    <Primitive.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          loop
          onCloseAutoFocus={leaveMovedFocus}
          className={cx(styles.surface, styles.menu, className)}
          {...rest}
        />
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem(props: MenuItemProps): ReactElement {
  const { icon: Icon, shortcut, danger, checked, children, ...rest } = props;
  return (
    <Primitive.Item
      className={cx(styles.item, danger && styles.danger)}
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
      {...rest}
    >
      {Icon && <Icon />}
      <span className={styles.itemText}>{children}</span>
      {shortcut && <Kbd keys={shortcut} />}
      {checked && <Check />}
    </Primitive.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactElement {
  return <Primitive.Label className={styles.label}>{children}</Primitive.Label>;
}

export function MenuSeparator(): ReactElement {
  return <Primitive.Separator className={styles.separator} />;
}
