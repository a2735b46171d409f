import { ImagePlus, Search } from 'lucide-react';
import {
  type ClipboardEvent,
  type ReactElement,
  type ReactNode,
  use,
  useEffect,
  useRef,
  useState,
} from 'react';
import { useMe } from '../api/index.ts';
import { DropZone, IconButton, pickFiles, toast, useTheme } from '../ui/index.ts';
import styles from './terminal.module.css';
import { type ImageUpload, sendImages } from './terminal-images.ts';
import { KeyBar } from './terminal-key-bar.tsx';
import { loadTerminalFont } from './terminal-screen.ts';
import { TerminalSearch } from './terminal-search.tsx';
import { CONNECTING, mayType, TerminalSession } from './terminal-session.ts';
import { StatusBar, type TerminalProgram } from './terminal-status-bar.tsx';
import { useAreaAboveKeyboard } from './terminal-viewport.ts';

const fontLoaded = loadTerminalFont();
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

interface PaneProps {
  /** Of its socket. */
  path: string;
  program: TerminalProgram;
  /** Take control on arrival, if nobody has it. */
  claimsControl: boolean;
  isPaused?: boolean;
  uploadImage: ImageUpload;
  tabs: ReactNode;
}

export function TerminalPane(props: PaneProps): ReactElement {
  const { path, program, claimsControl, isPaused = false, uploadImage, tabs } = props;
  use(fontLoaded);
  const me = useMe();
  const theme = useTheme();
  const host = useRef<HTMLDivElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const [session, setSession] = useState<TerminalSession>();
  const [status, setStatus] = useState(CONNECTING);
  const [isSearching, setSearching] = useState(false);
  const area = useAreaAboveKeyboard();

  useEffect(() => {
    const opened = new TerminalSession(host.current as HTMLElement, {
      path,
      claimsControl,
      onStatus: setStatus,
      onLeave: () => bar.current?.querySelector('button')?.focus(),
      onFind: () => setSearching(true),
      onTakenOver: ({ memberId, name }) =>
        toast(memberId === me.id ? 'You took control in another window' : `${name} took control`),
    });
    setSession(opened);
    return () => opened.dispose();
  }, [path, claimsControl, me.id]);

  useEffect(() => {
    if (theme) session?.screen.paint();
  }, [session, theme]);
  useEffect(() => session?.setPaused(isPaused), [session, isPaused]);

  const types = session !== undefined && mayType(status);
  const send = (files: File[]): unknown => session && sendImages(uploadImage, session, files);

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
        <nav className={styles.tabs} aria-label="Terminals">
          {tabs}
        </nav>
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
      <StatusBar ref={bar} session={session} status={status} program={program} />
    </div>
  );
}
