import { Text } from '@codemirror/state';
import { useNavigate } from '@tanstack/react-router';
import { ArrowLeft, CircleHelp, Code, Ellipsis, Eye, Undo2 } from 'lucide-react';
import {
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import { formatBytes } from '../../common/bytes.ts';
import { nameOf, parentOf } from '../../common/files/paths.ts';
import { linesOf } from '../../common/files/text.ts';
import type { FileEntry } from '../../common/operations/files.ts';
import { Button, IconButton, Loaded, Menu, toast, useStore } from '../ui/index.ts';
import { DraftNotice } from './draft-notice.tsx';
import type { Draft, Version } from './drafts.ts';
import { Editor } from './editor.tsx';
import { EntryMenuItems } from './entry-menu.tsx';
import styles from './files.module.css';
import { useOpenFile } from './open-file.ts';
import type { Place } from './place.ts';
import { type Saving, useSaving } from './saving.tsx';
import { Picture, Unedited } from './unedited.tsx';

interface PaneProps {
  place: Place;
  path: string;
}

export function FilePane({ place, path }: PaneProps): ReactElement {
  // Both are read in one component, so that a save swaps the draft for the saved text in one step.
  const file = useOpenFile(place, path);
  const draft = useStore(place.drafts.all).get(path);
  const saving = useSaving(place, path);
  const base = draft?.base ?? file.data?.version;
  const entry = file.data?.entry;

  function setDraft(next: Draft): void {
    saving.reset();
    place.drafts.set(path, next);
  }
  const notice = draft && (
    <DraftNotice
      path={path}
      draft={draft}
      file={file.data}
      error={saving.error ?? file.error}
      onDraft={setDraft}
    />
  );
  return (
    <section className={styles.pane} aria-label={path}>
      {base ? (
        <TextFile
          place={place}
          path={path}
          entry={entry}
          base={base}
          draft={draft}
          saving={saving}
          notice={notice}
        />
      ) : (
        <>
          <FileBar place={place} path={path} entry={entry} />
          <Loaded query={file}>{(loaded) => <Unedited place={place} file={loaded} />}</Loaded>
        </>
      )}
    </section>
  );
}

interface FileBarProps extends PaneProps {
  entry: FileEntry | null | undefined;
  children?: ReactNode;
}

function FileBar({ place, path, entry, children }: FileBarProps): ReactElement {
  return (
    <div className={styles.bar}>
      <IconButton
        size="sm"
        icon={ArrowLeft}
        label="All files"
        className={styles.back}
        onClick={() => place.show(undefined)}
      />
      <div className={styles.title} title={path}>
        {parentOf(path) && <span className={styles.folder}>{parentOf(path)}/</span>}
        <strong>{nameOf(path)}</strong>
        {typeof entry?.size === 'number' && <span className={styles.size}>{formatBytes(entry.size)}</span>}
      </div>
      {children}
      {entry && (
        <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="File actions" />}>
          <EntryMenuItems place={place} entry={entry} />
        </Menu>
      )}
    </div>
  );
}

interface TextFileProps extends FileBarProps {
  base: Version;
  draft: Draft | undefined;
  saving: Saving;
  notice: ReactNode;
}

function TextFile({ place, path, entry, base, draft, saving, notice }: TextFileProps): ReactElement {
  const { where, drafts } = place;
  const navigate = useNavigate();
  const saved = useMemo(() => Text.of(linesOf(base.text)), [base.text]);
  const doc = draft?.doc ?? saved;
  const cursor = useRef(1);
  const isDrawing = /\.svg$/i.test(path);
  const [showsDrawing, setShowsDrawing] = useState(isDrawing && !draft);

  const onChange = (next: Text): void =>
    drafts.set(path, base.revision !== null && next.eq(saved) ? undefined : { base, doc: next });
  const askWhy =
    where.workspaceId && !draft
      ? (line: number): void =>
          void navigate({
            to: `/workspaces/${where.workspaceId}/why` as string,
            search: { at: `${path}:${line}`, branch: where.branch },
          })
      : undefined;
  return (
    <>
      <FileBar place={place} path={path} entry={entry}>
        {isDrawing && (
          <IconButton
            size="sm"
            icon={showsDrawing ? Code : Eye}
            label={showsDrawing ? 'Show the text' : 'Show the image'}
            onClick={() => setShowsDrawing(!showsDrawing)}
          />
        )}
        {askWhy && (
          <IconButton
            size="sm"
            icon={CircleHelp}
            label="Ask why of this line"
            onClick={() => askWhy(cursor.current)}
          />
        )}
        <SaveControls place={place} path={path} draft={draft} saving={saving} />
      </FileBar>
      {notice}
      {showsDrawing ? (
        <Picture path={path} address={`data:image/svg+xml,${encodeURIComponent(doc.toString())}`} />
      ) : (
        <Editor
          path={path}
          doc={doc}
          line={place.line}
          readOnly={!place.canWrite}
          onChange={onChange}
          onCursor={(line) => {
            cursor.current = line;
          }}
          onLineNumber={askWhy}
        />
      )}
    </>
  );
}

function SaveControls({
  place,
  path,
  draft,
  saving,
}: PaneProps & Pick<TextFileProps, 'draft' | 'saving'>): ReactElement {
  const { where, drafts, canWrite } = place;
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!document.querySelector('[role=dialog]')) saving.start();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);

  function discard(): void {
    saving.reset();
    drafts.set(path, undefined);
    toast('Edits discarded', { action: { label: 'Undo', run: () => drafts.set(path, draft) } });
  }
  return (
    <>
      {draft && <IconButton size="sm" icon={Undo2} label="Discard edits" onClick={discard} />}
      {canWrite && (
        <Button
          size="sm"
          variant={draft ? 'primary' : 'secondary'}
          disabled={!draft}
          loading={saving.isPending}
          onClick={saving.start}
        >
          {where.branch ? 'Commit…' : 'Save'}
        </Button>
      )}
    </>
  );
}
