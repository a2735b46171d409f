import { X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Resource, SharingState } from '../../common/operations/resources.ts';
import { useMe } from '../api/index.ts';
import { Button, Item, Picker, Select } from '../ui/index.ts';
import { grantablePresets, NO_ACCESS } from './levels.ts';
import styles from './share-dialog.module.css';
import { SubjectAvatar } from './subject-avatar.tsx';
import { type DescribedSubject, useSubjects } from './subjects.ts';
import type { SharingEditor } from './use-sharing-change.ts';

interface AddEntryProps {
  resource: Resource;
  entries: SharingState['entries'] | undefined;
  chosen: DescribedSubject | undefined;
  onChoose(subject: DescribedSubject | undefined): void;
  editor: SharingEditor;
}

export function AddEntry({ resource, entries, chosen, onChoose, editor }: AddEntryProps): ReactElement {
  const subjects = useSubjects();
  const hasEntry = (id: string): boolean => entries?.some(({ subject }) => subject.id === id) ?? false;
  const presets = grantablePresets(resource, useMe().id);
  const [level, setLevel] = useState(0);
  if (!chosen) {
    return (
      <SubjectPicker
        label="Add a person or group"
        options={subjects.filter(({ id }) => id !== resource.owner.id && !hasEntry(id))}
        onPick={onChoose}
      />
    );
  }
  const { actions } = presets[level] ?? NO_ACCESS;
  const add = (): void =>
    editor.propose({ subjectId: chosen.id, actions: [...actions] }, !hasEntry(chosen.id));
  return (
    <div className={styles.add}>
      <div className={styles.chosen}>
        <SubjectAvatar subject={chosen} size={20} />
        <span>{chosen.name}</span>
        <Button
          variant="ghost"
          size="sm"
          icon={X}
          aria-label="Choose someone else"
          onClick={() => onChoose(undefined)}
        />
      </div>
      <Select
        aria-label="Access level"
        autoFocus
        value={level}
        onChange={(event) => setLevel(Number(event.target.value))}
      >
        {presets.map(({ label }, index) => (
          <option key={label} value={index}>
            {label}
          </option>
        ))}
      </Select>
      <Button variant="primary" loading={Boolean(editor.pending)} onClick={add}>
        Add
      </Button>
    </div>
  );
}

interface SubjectPickerProps {
  label: string;
  options: DescribedSubject[];
  onPick(subject: DescribedSubject): void;
}

export function SubjectPicker(props: SubjectPickerProps): ReactElement {
  return (
    <Picker
      {...props}
      textOf={({ name, description }) => `${name} ${description}`}
      render={(subject) => (
        <Item
          leading={<SubjectAvatar subject={subject} />}
          title={subject.name}
          description={subject.description}
        />
      )}
    />
  );
}
