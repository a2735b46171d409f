import { defaultStringifySearch } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import type { Resource, SearchHit } from '../../common/operations/resources.ts';
import { api, useApi, useMe } from '../api/index.ts';
import { explain, matchesWords, useDebounced } from '../ui/index.ts';
import { useCommands } from './commands.ts';
import { type Entry, Finder } from './finder.tsx';
import { hrefOf, nameOf, TYPE_VIEWS } from './resource-types.tsx';
import { passageSearch, Snippet } from './snippet.tsx';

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
  const resources = useResourceEntries(search.trim());
  const commands = useCommands()
    .filter(({ label, keywords = [] }) => matchesWords([label, ...keywords].join(' '), search))
    .map((command) => ({ ...command, id: command.label }));
  const commandGroup = { heading: 'Commands', entries: commands };
  const resourceGroup = { heading: search ? 'Results' : 'Recent', entries: resources.entries };
  return (
    <Finder
      title="Search and commands"
      prompt="Search or type a command"
      search={search}
      onSearch={setSearch}
      // Results arrive late, so during a search they go last, where they move nothing.
      groups={search ? [commandGroup, resourceGroup] : [resourceGroup, commandGroup]}
      status={resources.status}
      onClose={onClose}
    />
  );
}
