import { Check, CloudOff, Eye, type LucideIcon, RefreshCw } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { RoomClient, RoomState } from '../../common/rooms/client.ts';
import { Tooltip } from '../ui/index.ts';
import styles from './room.module.css';
import { useRoomState } from './use-room.ts';

/** "Saving" stays this long after the acknowledgement, or it would flicker with every key. */
const SETTLE_MS = 400;

interface Status {
  label: string;
  icon: LucideIcon;
  detail: string;
  warns?: true;
}

function statusOf({
  connection,
  saved,
  canEdit,
  mayComment,
}: Pick<RoomState, 'connection' | 'saved' | 'canEdit'> & { mayComment: boolean }): Status {
  if (connection !== 'online') {
    return saved
      ? {
          label: 'Offline',
          icon: CloudOff,
          detail: 'The server cannot be reached. Everything so far is saved.',
        }
      : {
          label: 'Unsaved',
          icon: CloudOff,
          detail: 'Your edits are kept in this browser until the server is back.',
          warns: true,
        };
  }
  if (!saved) return { label: 'Saving…', icon: RefreshCw, detail: 'Your latest edits are on their way.' };
  return canEdit
    ? { label: 'Saved', icon: Check, detail: 'The server has stored every edit.' }
    : {
        label: mayComment ? 'Can comment' : 'View only',
        icon: Eye,
        detail: 'You may not edit it, or it is locked for now.',
      };
}

/**
 * `saved` changes twice with each key. That must cause no render, because before each commit React walks the
 * whole of the editable element that has the focus.
 */
function useSettledSave(client: RoomClient): boolean {
  const [isSettled, setSettled] = useState(() => client.getState().saved);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let wasSaved: boolean | undefined;
    const follow = (): void => {
      const { saved } = client.getState();
      if (saved === wasSaved) return;
      wasSaved = saved;
      clearTimeout(timer);
      if (saved) timer = setTimeout(() => setSettled(true), SETTLE_MS);
      else setSettled(false);
    };
    follow();
    const unsubscribe = client.subscribe(follow);
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [client]);
  return isSettled;
}

export function SaveStatus({
  client,
  mayComment,
}: {
  client: RoomClient;
  mayComment: boolean;
}): ReactElement {
  const connection = useRoomState(client, 'connection');
  const canEdit = useRoomState(client, 'canEdit');
  const cause = useRoomState(client, 'cause');
  const saved = useSettledSave(client);
  const { label, icon: Icon, detail, warns } = statusOf({ connection, canEdit, saved, mayComment });
  return (
    <Tooltip label={cause ? `${cause} ${detail}` : detail}>
      <output
        className={styles.status}
        aria-label="Save status"
        aria-live={warns ? 'polite' : 'off'}
        data-warns={warns}
      >
        <Icon size={14} />
        <span>{label}</span>
      </output>
    </Tooltip>
  );
}
