// Each request has an id, which its answer and every line that is logged for it carry.
import { EventEmitter } from 'node:events';
import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import { newId } from '../../../common/ids.ts';
import { type Log, requestIds } from '../log.ts';
import type { HttpEnv } from './rest.ts';

const HEADER = 'x-request-id';

export class Requests extends EventEmitter<{
  answered: [{ method: string; route: string; status: number; ms: number }];
}> {}

export function followRequests(requests: Requests, log: Log): MiddlewareHandler<HttpEnv> {
  return (context, next) => {
    const id = context.req.header(HEADER)?.match(/^[\w.-]{1,64}$/)?.[0] ?? newId();
    const started = performance.now();
    context.env.outgoing.setHeader(HEADER, id);
    return requestIds.run(id, async () => {
      await next();
      const { method, path } = context.req;
      const [status, ms] = [context.res.status, performance.now() - started];
      requests.emit('answered', { method, route: routePath(context), status, ms });
      log.debug({ method, path, status, ms: Math.round(ms) }, 'request');
    });
  };
}
