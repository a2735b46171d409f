// Serves every workspace to ordinary `git clone`, `git fetch` and `git push`.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { type Context, Hono } from 'hono';
import { AetherError, messageOf } from '../../common/errors.ts';
import {
  type Gate,
  type HttpEnv,
  limitedBody,
  type Platform,
  publicError,
  secretOf,
} from '../platform/index.ts';
import type { Bytes } from './git.ts';
import { type GitDoor, limited, MAX_LIST_BYTES, type Visit } from './git-door.ts';
import { FLUSH, notGit, packetLine } from './packet-lines.ts';
import { MAX_PACK_BYTES } from './repository.ts';
import { advertise, type Service, uploadPack } from './transfer.ts';

interface Parts {
  platform: Platform;
  gate: Gate;
  door: GitDoor;
}

export function gitRoutes(parts: Parts): Hono<HttpEnv> {
  const routes = new Hono<HttpEnv>().basePath('/git/:repository');

  routes.get('/info/refs', async (context) => {
    const service = serviceOf(context.req.query('service'));
    const visit = await admit(parts, context, service);
    if (visit.caller.adminMode && service === 'upload-pack') await parts.door.audit(visit, 'done');
    return answer(parts, advertisement(visit), `${service}-advertisement`);
  });

  routes.post('/git-upload-pack', async (context) => {
    const visit = await admit(parts, context, 'upload-pack');
    // Git prints while it reads, so the request is taken whole before the answer starts.
    const request = await buffer(bodyOf(context.env.incoming, MAX_LIST_BYTES));
    return answer(parts, uploadPack(request, visit), 'upload-pack-result');
  });

  routes.post('/git-receive-pack', async (context) => {
    const visit = await admit(parts, context, 'receive-pack');
    const request = bodyOf(context.env.incoming, MAX_PACK_BYTES + MAX_LIST_BYTES);
    return answer(parts, parts.door.receive(visit, request), 'receive-pack-result');
  });

  routes.all('/*', () => {
    throw new AetherError('not_found', 'This address is for git clone and git push.');
  });

  // Git shows a plain-text body to its user, and asks for a password only when challenged.
  routes.onError((thrown, context) => {
    if (context.env.incoming.socket.destroyed) return new Response('The client hung up.', { status: 400 });
    const { status, message, remedy = '' } = publicError(thrown, parts.platform.log);
    const advice = status === 401 ? 'Give one of your personal tokens as the password.' : remedy;
    const challenge = status === 401 && { 'www-authenticate': 'Basic realm="Aether"' };
    const headers = { 'content-type': 'text/plain; charset=utf-8', ...challenge };
    return new Response(`${message} ${advice}\n`, { status, headers });
  });
  return routes;
}

function serviceOf(name: string | undefined): Service {
  if (name === 'git-upload-pack') return 'upload-pack';
  if (name === 'git-receive-pack') return 'receive-pack';
  throw notGit('it names neither git-upload-pack nor git-receive-pack');
}

async function admit({ gate, door }: Parts, context: Context<HttpEnv>, service: Service): Promise<Visit> {
  const id = /^([\w-]{1,64})(\.git)?$/.exec(context.req.param('repository') ?? '')?.[1] ?? '';
  const caller = await gate.authenticate(secretOf(context.env.incoming), context.env.incoming);
  const protocol = context.req.header('git-protocol');
  return door.admit(caller, { id, service, protocol, signal: context.req.raw.signal });
}

async function* advertisement(visit: Visit): Bytes {
  if (visit.service === 'receive-pack' || !visit.version2)
    yield Buffer.from(packetLine(`# service=git-${visit.service}\n`) + FLUSH);
  yield* advertise(visit.service, visit);
}

async function* bodyOf(request: IncomingMessage, maxBytes: number): Bytes {
  if (!/^(x-)?gzip$/.test(request.headers['content-encoding'] ?? ''))
    return yield* limitedBody(request, maxBytes);
  try {
    yield* limited(limitedBody(request, MAX_LIST_BYTES).compose<Readable>(createGunzip()));
  } catch (error) {
    throw error instanceof AetherError ? error : notGit(messageOf(error));
  }
}

/** Waits for the first bytes, so that a request which git refuses outright gets a status of its own. */
async function answer({ platform }: Parts, output: Bytes, type: string): Promise<Response> {
  const chunks = output[Symbol.asyncIterator]();
  const first = await chunks.next();
  async function* body(): Bytes {
    if (first.done) return;
    try {
      yield first.value;
      yield* { [Symbol.asyncIterator]: () => chunks };
    } catch (err) {
      // The status has been sent. Git tells its client in the stream, or the stream ends short.
      platform.log.debug({ err }, 'a git transfer broke off');
    } finally {
      await chunks.return?.();
    }
  }
  const stream = Readable.toWeb(Readable.from(body(), { objectMode: false }), {
    strategy: { highWaterMark: 4 },
  });
  return new Response(stream as ReadableStream, { headers: { 'content-type': `application/x-git-${type}` } });
}
