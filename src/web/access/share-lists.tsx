import type { ReactElement } from 'react';
import type { ResourceType } from '../../common/access/actions.ts';
import type { Resource, SharingState } from '../../common/operations/resources.ts';
import { useMe } from '../api/index.ts';
import { Avatar, List, ListRow, Muted, Select } from '../ui/index.ts';
import { grantablePresets, levelOf, reasonFor } from './levels.ts';
import { SubjectAvatar } from './subject-avatar.tsx';
import { useSubjects } from './subjects.ts';
import type { SharingEditor } from './use-sharing-change.ts';

const REMOVE = 'Remove';

interface EntriesProps {
  resource: Resource;
  entries: SharingState['entries'];
  editor: SharingEditor;
}

export function Entries({ resource, entries, editor }: EntriesProps): ReactElement {
  const presets = grantablePresets(resource, useMe().id);
  const descriptions = new Map(useSubjects().map(({ id, description }) => [id, description]));

  function levelSelect({ subject, actions }: SharingState['entries'][number]): ReactElement {
    const shown = editor.pending?.subjectId === subject.id ? editor.pending.actions : actions;
    const level = shown ? levelOf(resource.type, shown) : REMOVE;
    const choose = (label: string): void => {
      const preset = presets.find((candidate) => candidate.label === label);
      editor.propose({ subjectId: subject.id, actions: preset ? [...preset.actions] : null }, false);
    };
    const labels = [...presets.map(({ label }) => label), REMOVE];
    return (
      <Select
        quiet
        aria-label={`Access for ${subject.name}`}
        value={level}
        onChange={(event) => choose(event.target.value)}
      >
        {!labels.includes(level) && <option disabled>{level}</option>}
        {labels.map((label) => (
          <option key={label}>{label}</option>
        ))}
      </Select>
    );
  }

  return (
    <List label="Shared with">
      {entries.map((entry) => (
        <ListRow
          key={entry.subject.id}
          leading={<SubjectAvatar subject={entry.subject} />}
          title={entry.subject.name}
          description={descriptions.get(entry.subject.id)}
          trailing={levelSelect(entry)}
        />
      ))}
    </List>
  );
}

export function People({
  type,
  people,
}: {
  type: ResourceType;
  people: SharingState['people'];
}): ReactElement {
  const me = useMe();
  return (
    <List label="Who ends up with access">
      {people.map(({ member, actions, via }) => (
        <ListRow
          key={member.id}
          leading={<Avatar person={member} size={26} />}
          title={
            <>
              {member.name} {member.id === me.id && <Muted>(you)</Muted>}
            </>
          }
          description={reasonFor(via)}
          trailing={<Muted>{levelOf(type, actions)}</Muted>}
        />
      ))}
    </List>
  );
}
