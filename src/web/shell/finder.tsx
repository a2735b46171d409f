import { useNavigate } from '@tanstack/react-router';
import { Command } from 'cmdk';
import { type LucideIcon, Search } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Item, Kbd, Modal, ModalTitle, Muted, toastError, VisuallyHidden } from '../ui/index.ts';
import styles from './finder.module.css';

export interface Entry {
  id: string;
  label: string;
  icon: LucideIcon;
  note?: string;
  snippet?: ReactNode;
  run(go: (href: string) => void): unknown;
}

interface FinderProps {
  title: string;
  prompt: string;
  search: string;
  onSearch(search: string): void;
  groups: { heading: string; entries: Entry[] }[];
  /** Shown while there is no entry. */
  status: string;
  onClose(): void;
}

/** A text box over what it finds, for the arrow keys and Enter. */
export function Finder({
  title,
  prompt,
  search,
  onSearch,
  groups,
  status,
  onClose,
}: FinderProps): ReactElement {
  const [highlighted, setHighlighted] = useState('');
  const all = groups.flatMap(({ entries }) => entries);
  const current = all.find(({ id }) => id === highlighted) ?? all[0];
  return (
    <Modal onClose={onClose} className={styles.finder}>
      <VisuallyHidden>
        <ModalTitle>{title}</ModalTitle>
      </VisuallyHidden>
      <Command
        label={prompt}
        shouldFilter={false}
        loop
        vimBindings={false}
        value={current?.id ?? ''}
        onValueChange={setHighlighted}
      >
        <div className={styles.search}>
          <Search />
          <Command.Input placeholder={prompt} maxLength={200} value={search} onValueChange={onSearch} />
          <Kbd keys="Esc" />
        </div>
        <Command.List className={styles.list} hidden={!current}>
          {groups.map((group) => (
            <Group key={group.heading} {...group} onChosen={onClose} />
          ))}
        </Command.List>
        {!current && (
          <p className={styles.status} role="status">
            {status}
          </p>
        )}
      </Command>
    </Modal>
  );
}

interface GroupProps {
  heading: string;
  entries: Entry[];
  onChosen(): void;
}

function Group({ heading, entries, onChosen }: GroupProps): ReactNode {
  const navigate = useNavigate();
  if (entries.length === 0) return null;

  async function choose(entry: Entry): Promise<void> {
    onChosen();
    await entry.run((href) => navigate({ href }));
  }

  return (
    <Command.Group heading={heading}>
      {entries.map((entry) => (
        <Command.Item key={entry.id} value={entry.id} onSelect={() => choose(entry).catch(toastError)}>
          <Item
            leading={<entry.icon />}
            title={entry.label}
            description={entry.snippet}
            trailing={<Muted>{entry.note}</Muted>}
          />
        </Command.Item>
      ))}
    </Command.Group>
  );
}
