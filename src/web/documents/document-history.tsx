import type { ReactElement } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api } from '../api/index.ts';
import { type Changes, HistoryPanel } from '../history/index.ts';
import type { OpenRoom } from '../rooms/index.ts';

export function DocumentHistory({
  resource: { id },
  room,
}: {
  resource: Resource;
  room: OpenRoom;
}): ReactElement {
  const diff = async (version: string, since: boolean): Promise<Changes> => {
    const { fromId, blocks } = await api.documents.diff({ id, version, since });
    return { fromId, parts: blocks.map((block) => ({ ...block, id: block.blockId })), notes: [] };
  };
  return (
    <HistoryPanel
      id={id}
      doc={room.doc}
      whenSaved={room.whenSaved}
      partName="Block"
      diff={diff}
      restore={(version, block) => api.documents.restore({ id, version, block })}
    />
  );
}
