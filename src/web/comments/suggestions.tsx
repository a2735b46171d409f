import type { ReactElement, ReactNode } from 'react';
import { PLANNER } from '../../common/planner/address.ts';
import { api, useApi } from '../api/index.ts';
import { ResourceIcon } from '../shell/index.ts';
import { Avatar, Muted, matchesWords, useDebounced } from '../ui/index.ts';
import styles from './composer.module.css';
import type { Trigger } from './draft.ts';

export interface Suggestion {
  id: string;
  name: string;
  detail: string;
  emblem: ReactNode;
}

const MOST_SHOWN = 6;
const SEARCH_PAUSE_MS = 100;

/** After `@`, the members who may view the resource. After `#`, what this member may view. */
export function useSuggestions(
  resourceId: string,
  trigger: Trigger | undefined,
  offersPlanner = false,
): Suggestion[] {
  const search = trigger?.search.trim() ?? '';
  const settled = useDebounced(search, SEARCH_PAUSE_MS);
  const sharing = useApi(api.sharing.get, { id: resourceId }, { enabled: trigger?.sigil === '@' });
  const resources = useApi(
    api.resources.list,
    { view: 'recent', search: settled || undefined, limit: MOST_SHOWN + 1 },
    { enabled: trigger?.sigil === '#', keepPrevious: true },
  );
  if (!trigger) return [];
  const people: Suggestion[] = (sharing.data?.people ?? [])
    .filter(
      ({ actions, member }) =>
        actions.includes('view') && matchesWords(`${member.name} ${member.email}`, search),
    )
    .map(({ member }) => ({ ...member, detail: member.email, emblem: <Avatar person={member} size={20} /> }));
  const things = (resources.data?.items ?? [])
    .filter(({ id, name }) => id !== resourceId && matchesWords(name, search))
    .map(({ id, name, type }) => ({ id, name, detail: type, emblem: <ResourceIcon type={type} /> }));
  // With its name complete and a space typed, Enter must send.
  if (offersPlanner && 'planner'.startsWith(trigger.search.toLowerCase()))
    people.unshift({
      ...PLANNER,
      detail: 'Drafts, asks and revises',
      emblem: <Avatar person={PLANNER} size={20} />,
    });
  return (trigger.sigil === '@' ? people : things).slice(0, MOST_SHOWN);
}

interface SuggestionListProps {
  id: string;
  suggestions: Suggestion[];
  active: Suggestion | undefined;
  onPick(suggestion: Suggestion): void;
}

/** The focus stays in the text box, whose keys move through this. */
export function SuggestionList({ id, suggestions, active, onPick }: SuggestionListProps): ReactElement {
  return (
    <div
      id={id}
      role="listbox"
      aria-label="Suggestions"
      className={styles.suggestions}
      ref={(list) => void list?.scrollIntoView({ block: 'nearest' })}
    >
      {suggestions.map((suggestion) => (
        <div
          key={suggestion.id}
          id={`${id}-${suggestion.id}`}
          role="option"
          tabIndex={-1}
          aria-selected={suggestion === active}
          onMouseDown={(event) => {
            event.preventDefault();
            onPick(suggestion);
          }}
        >
          {suggestion.emblem}
          <span>{suggestion.name}</span>
          <Muted>{suggestion.detail}</Muted>
        </div>
      ))}
    </div>
  );
}
