import type { Editor } from '@tiptap/core';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { nameOf } from '../../common/documents/schema.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction } from '../api/index.ts';
import styles from './sheet.module.css';

const UNTITLED = 'Untitled';

interface TitleProps {
  resource: Resource;
  editable: boolean;
  onLeave(): void;
}

/** The document's name, set as its title. It is no part of the text, and is not exported. */
export function Title({ resource: { id, name }, editable, onLeave }: TitleProps): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  const rename = useAction(api.resources.rename, { onSuccess: () => setDraft(null) });
  const save = (): void => {
    const typed = draft?.trim();
    if (typed && typed !== name) rename.mutate({ id, name: typed });
    else setDraft(null);
  };
  const leaveOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    onLeave();
  };
  return (
    <textarea
      className={styles.title}
      aria-label="Title"
      rows={1}
      maxLength={200}
      placeholder={UNTITLED}
      readOnly={!editable}
      value={draft ?? (name === UNTITLED ? '' : name)}
      onChange={(event) => setDraft(event.target.value.replace(/\p{Cc}+/gu, ' '))}
      onKeyDown={leaveOnEnter}
      onBlur={save}
    />
  );
}

/** A file that opens with a title of its own needs no second one above it. */
export function hasOwnTitle({ state }: Editor): boolean {
  const first = state.doc.children.find((block) => nameOf(block) !== 'frontMatter');
  return first?.attrs.level === 1;
}
