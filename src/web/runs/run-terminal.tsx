import { ImagePlus, Search } from 'lucide-react';
import { type ClipboardEvent, type ReactElement, use, useEffect, useRef, useState } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { useMe } from '../api/index.ts';
import { DropZone, IconButton, pickFiles, toast, useTheme } from '../ui/index.ts';
import styles from './run-terminal.module.css';
import { sendImages } from './terminal-images.ts';
import { KeyBar } from './terminal-key-bar.tsx';
import { loadTerminalFont } from './terminal-screen.ts';
import { TerminalSearch } from './terminal-search.tsx';
import { CONNECTING, mayType, TerminalSession } from './terminal-session.ts';
import { StatusBar } from './terminal-status-bar.tsx';
import { type Shells, TerminalTabs, useShells } from './terminal-tabs.tsx';
import { useAreaAboveKeyboard } from './terminal-viewport.ts';

const fontLoaded = loadTerminalFont();
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** The agent's terminal, or one of the shells beside it. */
export function RunTerminal({ run }: { run: Run }): ReactElement {
  use(fontLoaded);
  const shells = useShells(run);
  return <Pane key={shells.shown} run={run} shells={shells} />;
}

function Pane({ run, shells }: { run: Run; shells: Shells }): ReactElement {
  const me = useMe();
  const theme = useTheme();
  const host = useRef<HTMLDivElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const [session, setSession] = useState<TerminalSession>();
  const [status, setStatus] = useState(CONNECTING);
  const [isSearching, setSearching] = useState(false);
  const area = useAreaAboveKeyboard();
  const shell = shells.shown;
  const claimsControl = shell !== undefined || (run.owner.id === me.id && run.mode === 'interactive');

  useEffect(() => {
    const opened = new TerminalSession(host.current as HTMLElement, {
      runId: run.id,
      shell,
      claimsControl,
      onStatus: setStatus,
      onLeave: () => bar.current?.querySelector('button')?.focus(),
      onFind: () => setSearching(true),
      onTakenOver: ({ memberId, name }) =>
        toast(memberId === me.id ? 'You took control in another window' : `${name} took control`),
    });
    setSession(opened);
    return () => opened.dispose();
  }, [run.id, shell, claimsControl, me.id]);

  useEffect(() => {
    if (theme) session?.screen.paint();
  }, [session, theme]);
  useEffect(() => session?.setPaused(run.paused), [session, run.paused]);

  const types = session !== undefined && mayType(status);
  const send = (files: File[]): unknown => session && sendImages(run.id, session, files);

  /** Office programs copy a picture of the selection along with its text. */
  function onPaste(event: ClipboardEvent): void {
    const { files, types: kinds } = event.clipboardData;
    if (!types || files.length === 0 || (kinds.includes('text/plain') && kinds.includes('text/html'))) return;
    event.preventDefault();
    event.stopPropagation();
    send(Array.from(files));
  }

  return (
    <div className={styles.pane} style={area} data-above-keyboard={area && true}>
      <div className={styles.top}>
        <TerminalTabs run={run} shells={shells} />
        {types && (
          <IconButton
            size="sm"
            icon={ImagePlus}
            label="Paste an image's path"
            onClick={async () => send(await pickFiles({ accept: IMAGE_TYPES, multiple: true }))}
          />
        )}
        <IconButton
          size="sm"
          icon={Search}
          label="Find"
          shortcut="Mod+Shift+F"
          onClick={() => setSearching(true)}
        />
      </div>
      <DropZone label="Drop an image to paste its path" disabled={!types} onFiles={send}>
        {isSearching && session && (
          <TerminalSearch screen={session.screen} onClose={() => setSearching(false)} />
        )}
        <section className={styles.screen} aria-label="Terminal" onPasteCapture={onPaste}>
          <div ref={host} />
        </section>
      </DropZone>
      {types && <KeyBar session={session} held={status.held} />}
      <StatusBar ref={bar} session={session} status={status} />
    </div>
  );
}
