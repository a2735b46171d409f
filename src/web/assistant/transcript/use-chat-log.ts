import { useEffect, useState } from 'react';
import { keepConnected } from '../../api/index.ts';
import { EMPTY_LOG, type Log, withEvents } from './entries.ts';

/** However fast the tokens come, the page draws about once a frame. */
const DRAW_MS = 16;

export interface FollowedLog extends Log {
  link: 'connecting' | 'live' | 'dropped' | 'refused';
}

const START: FollowedLog = { ...EMPTY_LOG, link: 'connecting' };

/** Follows a chat over its socket, and goes on from its cursor after a break. Mount it afresh for another chat. */
export function useChatLog(chatId: string): FollowedLog {
  const [shown, setShown] = useState(START);
  useEffect(() => {
    let log = START;
    let drawing: number | undefined;
    function change(next: FollowedLog): void {
      log = next;
      drawing ??= window.setTimeout(() => {
        drawing = undefined;
        setShown(log);
        saySeen();
      }, DRAW_MS);
    }
    /** What its owner has seen does not go to their Inbox. */
    function saySeen(): void {
      if (log.state !== 'working' && document.hasFocus()) socket.send(String(log.cursor));
    }
    const socket = keepConnected({
      path: () => `/chats/${encodeURIComponent(chatId)}?after=${log.cursor}`,
      onFrame: (frame) => change({ ...withEvents(log, JSON.parse(frame)), link: 'live' }),
      onDropped: () => change({ ...log, link: 'dropped' }),
      onRefused: () => change({ ...EMPTY_LOG, link: 'refused' }),
    });
    addEventListener('focus', saySeen);
    return () => {
      removeEventListener('focus', saySeen);
      clearTimeout(drawing);
      socket.close();
    };
  }, [chatId]);
  return shown;
}
