// The REST API, under /api/v3, with its scopes, paging, conditional requests and rate limit.
import { createHash } from 'node:crypto';
import { Hono } from 'hono';
import { HOST, type Pull, type Repository, type State } from './state.ts';

const NOT_FOUND = { message: 'Not Found' };

export function restRoutes(state: State) {
  const app = new Hono();
  app.use(metered(state));
  app.get('/', (c) => c.json({}));
  app.get('/meta', (c) => c.json({ installed_version: '3.17.0' }));
  addUserRoutes(app, state);
  app.use('/repos/:owner/:name/*', async (c, next) => {
    const repository = state.repositories.get(`${c.req.param('owner')}/${c.req.param('name')}`);
    if (!repository?.mayRead(c.get('account').login)) return c.json(NOT_FOUND, 404);
    c.set('repository', repository);
    await next();
  });
  app.route('/repos/:owner/:name', repositoryRoutes());
  return app;
}

function metered(state: State) {
  return async (c, next) => {
    if (!c.req.header('user-agent')) return c.text('Request forbidden by administrative rules.', 403);
    const grant = state.grantOf(c.req.header('authorization'));
    if (!grant)
      return c.json({ message: grant === null ? 'Bad credentials' : 'Requires authentication' }, 401);
    const { rate } = grant.account;
    c.set('account', grant.account);
    c.set('scopes', grant.scopes);
    if (rate.remaining === 0) c.res = c.json({ message: 'API rate limit exceeded for user.' }, 403);
    else await next();
    if (c.req.method === 'GET' && c.res.status === 200) {
      const etag = `"${createHash('sha256')
        .update(await c.res.clone().text())
        .digest('hex')}"`;
      if (c.req.header('if-none-match') === etag) c.res = new Response(null, { status: 304 });
      c.header('etag', etag);
    }
    if (c.res.status !== 304) rate.remaining = Math.max(rate.remaining - 1, 0);
    c.header('x-oauth-scopes', grant.scopes.join(', '));
    c.header('x-ratelimit-remaining', String(rate.remaining));
    c.header('x-ratelimit-reset', String(rate.reset));
  };
}

/** GitHub hides what a token's scopes do not cover. */
function scoped(...anyOf: string[]) {
  return (c, next) =>
    anyOf.some((scope) => c.get('scopes').includes(scope)) ? next() : c.json(NOT_FOUND, 404);
}

function paged<Item>(c, items: Item[]) {
  const size = Math.min(Number(c.req.query('per_page') ?? 30), 100);
  const page = Number(c.req.query('page') ?? 1);
  const last = Math.ceil(items.length / size);
  const link = (number: number, relation: string) => {
    const url = new URL(c.req.url);
    url.searchParams.set('page', String(number));
    return `<${url}>; rel="${relation}"`;
  };
  if (page < last) c.header('link', `${link(page + 1, 'next')}, ${link(last, 'last')}`);
  return items.slice((page - 1) * size, page * size);
}

function invalid(c, message: string) {
  return c.json({ message: 'Validation Failed', errors: [{ code: 'custom', message }] }, 422);
}

function addUserRoutes(app: Hono, state: State) {
  app.get('/user', (c) => c.json({ id: c.get('account').id, login: c.get('account').login, name: null }));
  app.get('/user/emails', scoped('user', 'user:email'), (c) => c.json(paged(c, c.get('account').emails)));
  app.get('/user/orgs', (c) => {
    if (!c.get('scopes').includes('read:org'))
      return c.json({ message: 'Needs read:org or user scope' }, 403);
    return c.json(paged(c, c.get('account').orgs ?? []).map((login) => ({ login })));
  });
  app.get('/user/repos', (c) => {
    const own = [...state.repositories.values()].filter((each) => each.isMember(c.get('account').login));
    return c.json(paged(c, own).map((each) => repositoryJson(c, each)));
  });
  const keys = '/user/ssh_signing_keys';
  app.use(keys, scoped('admin:ssh_signing_key', 'write:ssh_signing_key'));
  app.get(keys, (c) => c.json(paged(c, c.get('account').keys)));
  app.post(keys, async (c) => {
    const { key, title } = await c.req.json();
    const added = { id: c.get('account').keys.length + 1, key: key.split(' ', 2).join(' '), title };
    if (state.accounts.some((account) => account.keys.some((known) => known.key === added.key)))
      return invalid(c, 'key is already in use');
    c.get('account').keys.push(added);
    return c.json(added, 201);
  });
}

function repositoryRoutes() {
  const ofCommit = (c, items) => items.filter(({ sha }) => sha === c.req.param('sha'));
  return new Hono()
    .get('/', (c) => c.json(repositoryJson(c, c.get('repository'))))
    .get('/pulls', (c) => {
      const repository = c.get('repository');
      const { head, state = 'open' } = c.req.query();
      const pulls = repository.pulls
        .filter((pull) => !head || head === `${repository.owner}:${pull.head}`)
        .map((pull) => pullJson(repository, pull))
        .filter((pull) => state === 'all' || pull.state === state);
      return c.json(paged(c, pulls.reverse()));
    })
    .post('/pulls', async (c) => {
      const pull = c.get('repository').open({ ...(await c.req.json()), author: c.get('account').login });
      return typeof pull === 'string' ? invalid(c, pull) : c.json(pullJson(c.get('repository'), pull), 201);
    })
    .get('/pulls/:number', (c) => {
      const pull = c.get('repository').pulls[Number(c.req.param('number')) - 1];
      if (!pull) return c.json(NOT_FOUND, 404);
      const commits = c.get('repository').commitsOf(pull).length;
      return c.json({ ...pullJson(c.get('repository'), pull), commits });
    })
    .get('/commits/:sha/check-runs', (c) => {
      if (c.get('repository').hidesChecks)
        return c.json({ message: 'Resource not accessible by personal access token' }, 403);
      const runs = ofCommit(c, c.get('repository').checkRuns).map(
        ({ name, conclusion, title = null, url = null }) => ({
          ...{ name, conclusion, html_url: url, output: { title } },
          status: conclusion ? 'completed' : 'in_progress',
        }),
      );
      return c.json({ total_count: runs.length, check_runs: paged(c, runs) });
    })
    .get('/commits/:sha/status', (c) => {
      const statuses = ofCommit(c, c.get('repository').statuses).map(
        ({ context, state, description = null, url = null }) => ({
          context,
          state,
          description,
          target_url: url,
        }),
      );
      return c.json({ total_count: statuses.length, statuses: paged(c, statuses) });
    });
}

function repositoryJson(c, repository: Repository) {
  const { fullName, description, archived } = repository;
  return {
    ...{ name: fullName.split('/')[1], full_name: fullName, description, archived },
    private: repository.private,
    clone_url: `${new URL(c.req.url).origin}/${fullName}.git`,
    default_branch: 'main',
    pushed_at: '2026-01-05T10:00:00Z',
    permissions: { pull: true, push: repository.mayWrite(c.get('account').login) },
  };
}

export function pullJson(repository: Repository, pull: Pull) {
  const { number, title, body, draft, ended } = pull;
  return {
    ...{ number, title, body, draft },
    html_url: `https://${HOST}/${repository.fullName}/pull/${number}`,
    state: ended ? 'closed' : 'open',
    merged_at: ended?.mergeCommit ? '2026-01-06T10:00:00Z' : null,
    // Until it is merged, this is a trial merge that no branch has.
    merge_commit_sha: ended?.mergeCommit ?? 'f'.repeat(40),
    head: { ref: pull.head, sha: repository.headOf(pull) },
    base: { ref: pull.base },
  };
}
