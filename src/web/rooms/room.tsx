import { Fragment, type ReactElement, type ReactNode, useMemo } from 'react';
import { AetherError } from '../../common/errors.ts';
import type { RoomClient, Shared } from '../../common/rooms/client.ts';
import { HeaderControls } from '../shell/index.ts';
import { Button, Callout, ErrorState, SkeletonRows, Spinner } from '../ui/index.ts';
import { RefusalNotice } from './refusal-notice.tsx';
import styles from './room.module.css';
import { SaveStatus } from './save-status.tsx';
import { useRoomClient, useRoomState } from './use-room.ts';
import { Visitors } from './visitors.tsx';

export interface OpenRoom extends Shared {
  canEdit: boolean;
  /** Resolves once the server has everything typed here. Await it before asking the server to act on the text. */
  whenSaved(): Promise<void>;
}

interface RoomProps {
  id: string;
  schemaVersion: number;
  mayComment: boolean;
  /** Rendered once the content has loaded, and mounted afresh if the document is replaced. */
  children(room: OpenRoom): ReactNode;
}

/** The body of a `ResourcePage` whose content is a room. It puts presence and the saved state in the header. */
export function Room({ id, schemaVersion, ...rest }: RoomProps): ReactElement {
  const client = useRoomClient(id, schemaVersion);
  return client ? <JoinedRoom client={client} {...rest} /> : <SkeletonRows />;
}

function JoinedRoom({
  client,
  mayComment,
  children,
}: { client: RoomClient } & Pick<RoomProps, 'mayComment' | 'children'>): ReactElement {
  const shared = useRoomState(client, 'shared');
  const canEdit = useRoomState(client, 'canEdit');
  const refusal = useRoomState(client, 'refusal');
  const error = useRoomState(client, 'error');
  const room = useMemo(
    () => shared && { ...shared, canEdit, whenSaved: () => client.whenSaved() },
    [client, shared, canEdit],
  );
  const reload = (): void => location.reload();

  if (error && !room) return <ErrorState error={AetherError.fromBody(error)} onRetry={reload} />;
  return (
    <>
      <HeaderControls>
        {room && <Visitors awareness={room.awareness} />}
        {room && <SaveStatus client={client} mayComment={mayComment} />}
      </HeaderControls>
      {refusal && <RefusalNotice refusal={refusal} onDismiss={() => client.dismissRefusal()} />}
      {error && (
        <Callout
          tone="warning"
          title={error.message}
          className={styles.notice}
          action={
            <Button size="sm" onClick={reload}>
              Reload
            </Button>
          }
        >
          {error.remedy}
        </Callout>
      )}
      {room ? <Fragment key={room.doc.guid}>{children(room)}</Fragment> : <Waiting client={client} />}
    </>
  );
}

function Waiting({ client }: { client: RoomClient }): ReactElement {
  const connection = useRoomState(client, 'connection');
  const saved = useRoomState(client, 'saved');
  const cause = useRoomState(client, 'cause');
  if (connection !== 'offline') return <SkeletonRows />;
  return (
    <Callout tone="warning" title="Waiting for the server" className={styles.notice} action={<Spinner />}>
      {cause ? `${cause} This tries again by itself.` : 'This opens as soon as it answers.'}
      {!saved && ' Your unsaved edits are kept in this browser until then.'}
    </Callout>
  );
}
