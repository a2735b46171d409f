import { ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ResourceType } from '../../common/access/actions.ts';
import type { Resource, SharingState } from '../../common/operations/resources.ts';
import { useMe } from '../api/index.ts';
import { Avatar, Button, Item, List, ListRow, Menu, MenuItem, MenuSeparator, Muted } from '../ui/index.ts';
import { explainActions, grantablePresets, levelOf, reasonFor } from './levels.ts';
import styles from './share-dialog.module.css';
import { SubjectAvatar } from './subject-avatar.tsx';
import { useSubjects } from './subjects.ts';
import type { SharingEditor } from './use-sharing-change.ts';

type Entry = SharingState['entries'][number];

interface EntriesProps {
  resource: Resource;
  entries: Entry[];
  editor: SharingEditor;
}

export function Entries({ resource, entries, editor }: EntriesProps): ReactElement {
  const descriptions = new Map(useSubjects().map(({ id, description }) => [id, description]));

  return (
    <List label="Shared with">
      {entries.map((entry) => (
        <ListRow
          key={entry.subject.id}
          leading={<SubjectAvatar subject={entry.subject} />}
          title={entry.subject.name}
          description={descriptions.get(entry.subject.id)}
          trailing={<LevelMenu resource={resource} entry={entry} editor={editor} />}
        />
      ))}
    </List>
  );
}

function LevelMenu({
  resource,
  entry,
  editor,
}: Omit<EntriesProps, 'entries'> & { entry: Entry }): ReactElement {
  const presets = grantablePresets(resource, useMe().id);
  const subjectId = entry.subject.id;
  const level = levelOf(resource.type, entry.actions);
  const trigger = (
    <Button
      variant="ghost"
      className={styles.level}
      aria-label={`Access for ${entry.subject.name}: ${level}`}
      loading={editor.pending?.subjectId === subjectId}
    >
      {level}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {presets.map(({ label, actions }) => (
        <MenuItem
          key={label}
          checked={label === level}
          onSelect={() => editor.propose({ subjectId, actions: [...actions] }, false)}
        >
          <Item title={label} description={explainActions(actions)} />
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem danger onSelect={() => editor.propose({ subjectId, actions: null }, false)}>
        Remove
      </MenuItem>
    </Menu>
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
