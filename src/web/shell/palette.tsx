import { defaultStringifySearch, useNavigate } from '@tanstack/react-router';
import { Command } from 'cmdk';
import { type LucideIcon, Search } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Resource, SearchHit } from '../../common/operations/resources.ts';
import { api, useApi, useMe } from '../api/index.ts';
import {
  explain,
  Item,
  Kbd,
  Modal,
  ModalTitle,
  Muted,
  matchesWords,
  toastError,
  useDebounced,
  VisuallyHidden,
} from '../ui/index.ts';
import { useCommands } from './commands.ts';
import styles from './palette.module.css';
import { hrefOf, nameOf, TYPE_VIEWS } from './resource-types.tsx';
import { passageSearch, Snippet } from './snippet.tsx';

interface Entry {
  id: string;
  label: string;
  icon: LucideIcon;
  note?: string;
  snippet?: ReactNode;
  run(go: (href: string) => void): unknown;
}

function useResourceEntries(search: string): { entries: Entry[]; status: string } {
  const me = useMe();
  const settled = useDebounced(search);
  const recent = useApi(api.resources.list, { view: 'recent', limit: 5 });
  const hits = useApi(
    api.resources.search,
    { text: settled, limit: 20 },
    { keepPrevious: true, enabled: settled !== '' },
  );
  const found = settled ? hits : recent;
  const items: (Resource & Partial<SearchHit>)[] = found.data?.items ?? [];
  const isCurrent = settled === search && !found.isPlaceholderData;
  // The last answer is narrowed at once, so that Enter never opens what no longer matches.
  const entries = items
    .filter(({ isHome }) => !isHome)
    .filter(({ name, snippet }) => isCurrent || matchesWords(`${name} ${snippet ?? ''}`, search))
    .map((resource): Entry => {
      const { icon, label } = TYPE_VIEWS[resource.type];
      return {
        id: resource.id,
        label: nameOf(resource, me.id),
        icon,
        note: label,
        snippet: resource.snippet && search && <Snippet text={resource.snippet} search={search} />,
        run: (go) => go(hrefOf(resource) + defaultStringifySearch(passageSearch(resource, search))),
      };
    });
  if (found.error) return { entries, status: explain(found.error).message };
  return {
    entries,
    status: found.isFetching || settled !== search ? 'Searching…' : `Nothing matches “${search}”`,
  };
}

export function Palette({ onClose }: { onClose(): void }): ReactElement {
  const [search, setSearch] = useState('');
  const [highlighted, setHighlighted] = useState('');
  const resources = useResourceEntries(search.trim());
  const commands = useCommands()
    .filter(({ label, keywords = [] }) => matchesWords([label, ...keywords].join(' '), search))
    .map((command) => ({ ...command, id: command.label }));
  const commandGroup = <Group key="commands" heading="Commands" entries={commands} onChosen={onClose} />;
  const resourceGroup = (
    <Group
      key="resources"
      heading={search ? 'Results' : 'Recent'}
      entries={resources.entries}
      onChosen={onClose}
    />
  );
  // Results arrive late, so during a search they go last, where they move nothing.
  const all = search ? [...commands, ...resources.entries] : [...resources.entries, ...commands];
  const current = all.find(({ id }) => id === highlighted) ?? all[0];
  return (
    <Modal onClose={onClose} className={styles.palette}>
      <VisuallyHidden>
        <ModalTitle>Search and commands</ModalTitle>
      </VisuallyHidden>
      <Command
        label="Search or type a command"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={current?.id ?? ''}
        onValueChange={setHighlighted}
      >
        <div className={styles.search}>
          <Search />
          <Command.Input
            placeholder="Search or type a command"
            maxLength={200}
            value={search}
            onValueChange={setSearch}
          />
          <Kbd keys="Esc" />
        </div>
        <Command.List className={styles.list} hidden={!current}>
          {search ? [commandGroup, resourceGroup] : [resourceGroup, commandGroup]}
        </Command.List>
        {!current && (
          <p className={styles.status} role="status">
            {resources.status}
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
