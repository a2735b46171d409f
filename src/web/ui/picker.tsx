import { Command } from 'cmdk';
import { type ReactElement, type ReactNode, useState } from 'react';
import { cx } from './class-names.ts';
import { Input } from './field.tsx';
import floating from './floating.module.css';
import styles from './picker.module.css';

const MOST_SHOWN = 50;

export function matchesWords(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

interface PickerProps<Option> {
  /** The accessible name, and the placeholder. */
  label: string;
  options: readonly Option[];
  /** What a search looks in. */
  textOf(option: Option): string;
  render(option: Option): ReactNode;
  onPick(option: Option): void;
  /** Offers them above it, where the room is there. */
  upward?: boolean;
}

/** A text box that offers matching options beneath it. Leave it some 240 px of room. */
export function Picker<Option extends { id: string }>(props: PickerProps<Option>): ReactElement {
  const { label, options, textOf, render, onPick, upward } = props;
  const [search, setSearch] = useState<string>();
  const open = search !== undefined;
  const matches = open ? options.filter((option) => matchesWords(textOf(option), search)) : [];
  const show = (): void => setSearch(search ?? '');
  const pick = (option: Option): void => {
    setSearch(undefined);
    onPick(option);
  };
  return (
    <Command label={label} shouldFilter={false} loop className={styles.picker}>
      <Command.Input asChild value={search ?? ''} onValueChange={setSearch}>
        <Input
          placeholder={label}
          data-picker
          aria-expanded={open}
          onClick={show}
          onKeyDown={({ key }) => {
            if (key === 'ArrowDown') show();
            if (key === 'Escape') setSearch(undefined);
          }}
          onBlur={() => setSearch(undefined)}
        />
      </Command.Input>
      <div
        hidden={!open}
        className={cx(floating.surface, styles.options)}
        data-upward={upward}
        onMouseDownCapture={(event) => event.preventDefault()}
      >
        <Command.List hidden={matches.length === 0}>
          {matches.slice(0, MOST_SHOWN).map((option) => (
            <Command.Item key={option.id} value={option.id} onSelect={() => pick(option)}>
              {render(option)}
            </Command.Item>
          ))}
        </Command.List>
        {matches.length === 0 && <p>No matches</p>}
      </div>
    </Command>
  );
}
