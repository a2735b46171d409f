// An SFTP server, so that an image needs none of its own. It can do what a shell in the sandbox can.
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../common/errors.ts';
import { WireReader } from '../../common/ssh/wire.ts';
import type { Backend } from '../conduits/backend.ts';
import { Handles } from './handles.ts';
import { ANSWER, type Answer, packetOf, readPackets, STATUS, status } from './packets.ts';
import { EXTENSIONS, REQUESTS } from './requests.ts';

const INIT = 1;
const EXTENDED = 200;
const VERSION = 3;

const STATUS_OF: Record<string, number> = {
  ENOENT: STATUS.missing,
  ENOTDIR: STATUS.missing,
  ELOOP: STATUS.missing,
  EACCES: STATUS.denied,
  EPERM: STATUS.denied,
  EROFS: STATUS.denied,
};

export function serveSftp(data: Duplex): Backend {
  const handles = new Handles();
  const leaving = new AbortController();

  async function serve(): Promise<void> {
    for await (const packet of readPackets(data.iterator({ destroyOnReturn: false }))) {
      leaving.signal.throwIfAborted();
      const parts = await answerTo(new WireReader(packet), handles);
      data.cork();
      for (const part of parts) data.write(part);
      data.uncork();
      if (data.writableNeedDrain) await once(data, 'drain');
    }
  }
  return {
    ended: Promise.allSettled([serve()]).then(async ([outcome]) => {
      await handles.closeAll();
      return Number(outcome.status === 'rejected');
    }),
    hangUp(): void {
      leaving.abort();
      data.push(null);
    },
  };
}

async function answerTo(request: WireReader, handles: Handles): Promise<Uint8Array[]> {
  const type = request.byte();
  const id = request.uint32();
  if (type === INIT) {
    const extensions = Object.entries(EXTENSIONS).flatMap(([name, [version]]) => [name, version]);
    return packetOf(ANSWER.version, [VERSION, ...extensions]);
  }
  const [answerType, ...fields] = await attempt(type, request, handles);
  return packetOf(answerType, [id, ...fields]);
}

async function attempt(type: number, request: WireReader, handles: Handles): Promise<Answer> {
  try {
    const serve = type === EXTENDED ? EXTENSIONS[request.text()]?.[1] : REQUESTS[type];
    if (!serve) return status(STATUS.unsupported, 'Operation unsupported');
    const answer = await serve(request, handles);
    return Array.isArray(answer) ? (answer as Answer) : status(STATUS.ok, 'Success');
  } catch (error) {
    const code =
      error instanceof RangeError ? STATUS.malformed : STATUS_OF[(error as NodeJS.ErrnoException).code ?? ''];
    return status(code ?? STATUS.failed, messageOf(error));
  }
}
