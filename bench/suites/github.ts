// Publishing and searching, against the stand-in on loopback, so that only Aether's own time shows.
import { join } from 'node:path';
import { pollUntil } from '../../src/cli/polling.ts';
import { isLive } from '../../src/common/runs/states.ts';
import { imported, logIn } from '../../test/github/connected.ts';
import { removeScratchDirs } from '../../test/repositories/clones.ts';
import { launchScript } from '../../test/runs/launching.ts';
import { startGitHub } from '../../test/support/github/stand-in.ts';
import { firstAdmin } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, medianTime, timed } from '../measure.ts';

const COMMITS = [1, 50];
const REPOSITORIES = 2000;

export async function measure(): Promise<Measure[]> {
  const github = await startGitHub();
  const server = await spawnServer({ env: github.env });
  try {
    const admin = await firstAdmin(server);
    const world = { github, server, admin };
    const account = github.addAccount('bench');
    await logIn(world, admin, account);
    const token = github.state.issueToken(account, ['repo']);
    const key = join(server.dataDir, 'homes', admin.id, '.ssh/aether_signing');
    const measures: Measure[] = [];

    for (const count of COMMITS) {
      const { id, repository, clone } = await imported(world, admin, account);
      const script = `for n in $(seq ${count}); do echo $n > $n.txt; git add .; git commit -q --no-gpg-sign -m $n; done`;
      const run = await launchScript(admin, id, script);
      await pollUntil(
        () => admin.api.runs.get({ id: run.id }),
        ({ state }) => !isLive(state),
      );
      for (let number = 1; number <= count; number++) await clone.commit({ [`${number}.txt`]: 'by hand\n' });
      const baseline = await timed(async () => {
        await clone.git(
          '-c',
          'gpg.format=ssh',
          'rebase',
          '--force-rebase',
          `--gpg-sign=${key}`,
          `HEAD~${count}`,
        );
        await clone.git(
          'push',
          `${github.url.replace('//', `//bench:${token}@`)}/${repository.fullName}.git`,
          'HEAD:by-hand',
        );
        await fetch(`${github.url}/api/v3/repos/${repository.fullName}/pulls`, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}` },
          body: JSON.stringify({ title: 'By hand', head: 'by-hand', base: 'main' }),
        });
      });
      measures.push({
        name: `Sign ${count} of a run's commits, push them and open a pull request (baseline: git rebase -S, git push, one request)`,
        value: await timed(() => admin.api.github.publish({ id: run.id })),
        unit: 'ms',
        target: 1000,
        baseline,
      });
    }

    for (let number = 0; number < REPOSITORIES; number++) github.listRepository(`bench/app-${number}`);
    measures.push({
      name: `Search ${REPOSITORIES} repositories again`,
      value: await medianTime(9, (attempt) => admin.api.github.repositories({ search: `app-199${attempt}` })),
      unit: 'ms',
      target: 50,
    });
    return measures;
  } finally {
    await server.stop();
    await github.stop();
    removeScratchDirs();
  }
}
