import { Command } from 'cmdk';
import { Check, ChevronDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { ALL } from '../../../common/dashboards/limits.ts';
import type { ParameterValue } from '../../../common/parameters/definition.ts';
import { countOf } from '../../../common/words.ts';
import { Button, Field, Input, matchesWords, Popover, Spinner } from '../../ui/index.ts';
import type { VariableControl } from './use-variables.ts';
import type { Option } from './values.ts';
import styles from './variables.module.css';

const MOST_SHOWN = 200;

interface ChoiceInputProps extends VariableControl {
  label: string;
  onChange(value: ParameterValue): void;
}

function textOf({ value, label }: Option): string {
  return label || value || '(empty)';
}

/** One or several of up to thousands of options, which can be searched. */
export function ChoiceInput(props: ChoiceInputProps): ReactElement {
  const { variable, value, options, problem, label, onChange } = props;
  const [isOpen, setOpen] = useState(false);
  const isMultiple = variable.type === 'multiple_choice';
  const chosen = [value ?? []].flat();
  const all = { value: ALL, label: 'All' };
  const offered = [...(variable.allowAll ? [all] : []), ...(options ?? [])];
  const names = chosen
    .slice(0, 5)
    .map((one) => textOf(offered.find((option) => option.value === one) ?? { value: one }));
  const summary =
    chosen.length > 2 ? `${names[0]} and ${chosen.length - 1} more` : names.join(', ') || 'Choose…';

  function choose(one: string): void {
    if (!isMultiple || one === ALL) {
      setOpen(false);
      onChange(one);
      return;
    }
    const others = chosen.filter((other) => other !== one && other !== ALL);
    const next = chosen.includes(one) ? others : [...others, one];
    if (next.length > 0) onChange(next);
    else if (variable.allowAll) onChange(ALL);
  }

  const trigger = (
    <Button className={styles.chosen} aria-label={`${label}: ${summary}`}>
      <span>{summary}</span>
      {options || problem ? <ChevronDown size={14} /> : <Spinner />}
    </Button>
  );
  return (
    <Field label={label} error={problem}>
      <Popover
        label={label}
        trigger={trigger}
        open={isOpen}
        onOpenChange={setOpen}
        className={styles.options}
      >
        <OptionList label={label} offered={offered} chosen={chosen} onChoose={choose} />
      </Popover>
    </Field>
  );
}

interface OptionListProps {
  label: string;
  offered: Option[];
  chosen: string[];
  onChoose(value: string): void;
}

function OptionList({ label, offered, chosen, onChoose }: OptionListProps): ReactElement {
  const [search, setSearch] = useState('');
  const matches = offered.filter((option) => matchesWords(textOf(option), search));
  return (
    <Command label={`Find in ${label}`} shouldFilter={false} loop>
      <Command.Input asChild value={search} onValueChange={setSearch}>
        <Input placeholder="Find…" />
      </Command.Input>
      <Command.List hidden={matches.length === 0}>
        {matches.slice(0, MOST_SHOWN).map((option) => (
          <Command.Item
            key={option.value}
            value={JSON.stringify(option.value)}
            aria-checked={chosen.includes(option.value)}
            onSelect={() => onChoose(option.value)}
          >
            <span>{textOf(option)}</span>
            {chosen.includes(option.value) && <Check size={14} />}
          </Command.Item>
        ))}
      </Command.List>
      {matches.length === 0 && <p>{search ? 'No matches' : 'No options'}</p>}
      {matches.length > MOST_SHOWN && <p>Type to find {countOf(matches.length - MOST_SHOWN, 'other')}</p>}
    </Command>
  );
}
