// Git over HTTP, by git's own programs.
import { spawnSync } from 'node:child_process';
import { gunzipSync } from 'node:zlib';
import { Hono } from 'hono';
import { GIT_ENV } from '../../repositories/clones.ts';
import type { State } from './state.ts';

export function gitRoutes(state: State) {
  async function serve(c, service: string, lists: boolean) {
    const repository = state.repositories.get(
      `${c.req.param('owner')}/${c.req.param('name').replace(/\.git$/, '')}`,
    );
    const grant = state.grantOf(c.req.header('authorization'));
    const login = grant?.account.login;
    const pushes = service === 'git-receive-pack';
    if (grant === null || (!grant && (pushes || !repository?.mayRead())))
      return c.text('Invalid username or token.', 401, { 'www-authenticate': 'Basic realm="GitHub"' });
    if (!repository?.mayRead(login)) return c.text('Repository not found.', 404);
    if (pushes && !repository.mayWrite(login))
      return c.text(`Permission to ${repository.fullName}.git denied to ${login}.`, 403);

    const sent = Buffer.from(await c.req.arrayBuffer());
    const input = c.req.header('content-encoding') === 'gzip' ? gunzipSync(sent) : sent;
    const args = [
      service.slice('git-'.length),
      '--stateless-rpc',
      ...(lists ? ['--advertise-refs'] : []),
      repository.dir,
    ];
    const { stdout } = spawnSync('git', args, { env: GIT_ENV, input, maxBuffer: 2 ** 28 });
    const line = `# service=${service}\n`;
    const opening = lists ? `${(line.length + 4).toString(16).padStart(4, '0')}${line}0000` : '';
    const type = `application/x-${service}-${lists ? 'advertisement' : 'result'}`;
    return c.body(Buffer.concat([Buffer.from(opening), stdout]), 200, { 'content-type': type });
  }
  return new Hono()
    .get('/:owner/:name/info/refs', (c) => serve(c, c.req.query('service'), true))
    .post('/:owner/:name/git-upload-pack', (c) => serve(c, 'git-upload-pack', false))
    .post('/:owner/:name/git-receive-pack', (c) => serve(c, 'git-receive-pack', false));
}
