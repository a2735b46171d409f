// Serves every workspace to ordinary `git clone`, `git fetch` and `git push`.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { type Context, Hono } from 'hono';
import { AetherError, messageOf } from '../../common/errors.ts';
import {
  type AuditRecord,
  type Caller,
  type Gate,
  type HttpEnv,
  limitedBody,
  may,
  type Platform,
  publicError,
  secretOf,
} from '../platform/index.ts';
import type { Bytes } from './git.ts';
import { refsOf } from './history.ts';
import { NO_COMMIT, notGit } from './packet-lines.ts';
import type { Repositories } from './repositories.ts';
import { MAX_PACK_BYTES } from './repository.ts';
import { advertise, type RefUpdate, readPush, type Service, type Session, uploadPack } from './transfer.ts';

interface Parts {
  platform: Platform;
  gate: Gate;
  repositories: Repositories;
}

/** A request that has been let in. */
interface Visit extends Session {
  id: string;
  caller: Caller;
}

const NEEDS = {
  'upload-pack': { action: 'view', operation: 'git.fetch' },
  'receive-pack': { action: 'push', operation: 'git.push' },
} as const;

/** Only lists of commits come compressed, or in a fetch. */
const MAX_LIST_BYTES = 32 * 1024 * 1024;
const MAX_AUDITED_REFS = 100;

export function gitRoutes(parts: Parts): Hono<HttpEnv> {
  const routes = new Hono<HttpEnv>().basePath('/git/:repository');

  routes.get('/info/refs', async (context) => {
    const service = serviceOf(context.req.query('service'));
    const visit = await admit(parts, context, service);
    if (visit.caller.adminMode && service === 'upload-pack') await audit(parts, visit, service, 'done');
    return answer(parts, advertise(service, visit), `${service}-advertisement`);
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
    return answer(parts, receive(parts, visit, request), 'receive-pack-result');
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

async function admit(
  { gate, repositories }: Parts,
  context: Context<HttpEnv>,
  service: Service,
): Promise<Visit> {
  const id = /^([\w-]{1,64})(\.git)?$/.exec(context.req.param('repository') ?? '')?.[1] ?? '';
  const caller = await gate.authenticate(secretOf(context.env.incoming));
  const { action, operation } = NEEDS[service];
  await gate.authorize(caller, [may(action, 'workspace', id)], operation);
  const { state } = await repositories.get(id);
  if (state !== 'ready') {
    const cause = state === 'importing' ? 'is still being imported' : 'could not be imported';
    throw new AetherError('conflict', `The workspace ${cause}.`, { remedy: 'See its page in Aether.' });
  }
  const version2 = context.req.header('git-protocol')?.split(':').includes('version=2') ?? false;
  const [repository, hiddenBranches] = await Promise.all([
    repositories.open(id),
    repositories.hiddenFrom(caller, id),
  ]);
  return { id, caller, repository, hiddenBranches, version2, signal: context.req.raw.signal };
}

async function* bodyOf(request: IncomingMessage, maxBytes: number): Bytes {
  if (!/^(x-)?gzip$/.test(request.headers['content-encoding'] ?? ''))
    return yield* limitedBody(request, maxBytes);
  let size = 0;
  try {
    for await (const chunk of limitedBody(request, MAX_LIST_BYTES).compose<Readable>(createGunzip())) {
      size += chunk.length;
      if (size > MAX_LIST_BYTES)
        throw new AetherError('too_large', 'The request is too large once unpacked.');
      yield chunk;
    }
  } catch (error) {
    throw error instanceof AetherError ? error : notGit(messageOf(error));
  }
}

/**
 * A push is audited before git sees it, so that no crash can leave a moved ref unaudited. What git then
 * refuses gets a second entry. The client finishes only when the answer ends, after all is recorded.
 */
async function* receive(parts: Parts, visit: Visit, request: Bytes): Bytes {
  const { updates, apply } = await readPush(request, visit, await parts.repositories.mirroredBase(visit.id));
  // Before a large push, git sends an empty one to see whether it will be let in.
  if (updates.length === 0) return;
  await audit(parts, visit, 'receive-pack', 'done', updates);
  try {
    yield* apply();
  } finally {
    const refs = await refsOf(visit.repository);
    const refused = updates.filter(({ ref, to }) => (refs.get(ref) ?? NO_COMMIT) !== to);
    if (refused.length > 0) await audit(parts, visit, 'receive-pack', 'refused', refused);
    if (refused.length < updates.length) await parts.repositories.followRefs(visit.id);
  }
}

function audit(
  { platform, gate }: Parts,
  visit: Visit,
  service: Service,
  outcome: AuditRecord['outcome'],
  updates?: RefUpdate[],
): Promise<void> {
  const details = updates && { count: updates.length, refs: updates.slice(0, MAX_AUDITED_REFS) };
  const record = { actor: visit.caller, operation: NEEDS[service].operation, outcome, targetId: visit.id };
  return platform.store.transact((tx) => gate.audit(tx, { ...record, details }));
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
