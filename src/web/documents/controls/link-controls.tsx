import type { Editor } from '@tiptap/core';
import { Check, ExternalLink, Pencil, Unlink } from 'lucide-react';
import { type FormEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { Button, IconButton, Input } from '../../ui/index.ts';
import { isLive } from '../editor/html.ts';
import { followLink, linkAt, setLink } from '../editor/links.ts';
import styles from './controls.module.css';

export function LinkForm({ editor, onClose }: { editor: Editor; onClose(): void }): ReactElement {
  const [initial] = useState(() => linkAt(editor.state)?.href ?? '');
  const [address, setAddress] = useState(initial);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    input.current?.focus({ preventScroll: true });
    input.current?.select();
  }, []);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (address !== initial) setLink(editor, address);
    editor.view.focus();
  };
  return (
    <form className={styles.linkForm} onSubmit={submit}>
      <Input
        ref={input}
        aria-label="Link address"
        placeholder="Paste or type an address"
        value={address}
        onChange={(event) => setAddress(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && editor.view.focus()}
        onBlur={() => document.hasFocus() && onClose()}
      />
      <IconButton icon={Check} label="Apply" type="submit" tabIndex={-1} />
    </form>
  );
}

interface LinkCardProps {
  editor: Editor;
  href: string;
  onEdit(): void;
  onRemove?(): void;
}

/** Says where a link leads. */
export function LinkCard({ editor, href, onEdit, onRemove }: LinkCardProps): ReactElement {
  const address = (
    <span className={styles.address}>
      {/^(attachment|data):/.test(href) ? 'Stored in this document' : href.slice(0, 200)}
    </span>
  );
  return (
    <>
      {isLive(href) ? (
        <Button variant="ghost" icon={ExternalLink} onClick={() => followLink(editor.view, href)}>
          {address}
        </Button>
      ) : (
        <span className={styles.inert} title="This address cannot be opened from Aether">
          {address}
        </span>
      )}
      <IconButton icon={Pencil} label="Edit link" shortcut="Mod+K" onClick={onEdit} />
      {onRemove && <IconButton icon={Unlink} label="Remove link" onClick={onRemove} />}
    </>
  );
}
