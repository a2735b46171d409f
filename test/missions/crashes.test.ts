import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { firstAdmin } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { draft, RESOLVE, task } from './missions.ts';

/** It differs after every transition of the mission, of a task, of an integrator and of a run. */
const PROGRESS = `select state, seq, (select group_concat(state) from runs) as runs from missions`;

const noting = (name: string, script: string) => `echo ${name} >> ~/ran; ${script}`;

describeWith(['bubblewrap'], 'a server that is killed at every transition of a mission', () => {
  test('runs no task twice, and lands only the verified commit', { timeout: 240_000 }, async () => {
    const server = await spawnServer();
    onTestFinished(server.stop);
    const admin = await firstAdmin(server);
    const tasks = [
      task('a', noting('a', 'echo a >> readme.txt')),
      task('b', noting('b', 'echo b >> readme.txt')),
      task('c', noting('c', 'cp readme.txt both.md'), { dependsOn: ['a', 'b'] }),
    ];
    const mission = await draft({ server, admin }, { tasks }, noting('integrator', RESOLVE));
    const { id, git } = mission;
    const base = git('rev-parse', 'main');
    const store = new Database(join(server.dataDir, 'aether.db'), { readonly: true });
    onTestFinished(() => void store.close());
    const killedIn = new Set<string>();

    async function killAtEachStep(act: () => Promise<unknown>, done: string, allowed: string[]) {
      const progress = store.prepare<[], { state: string }>(PROGRESS);
      let seen = progress.get();
      act().catch(() => 'The server may be killed before it answers.');
      while (seen.state !== done) {
        while (JSON.stringify(progress.get()) === JSON.stringify(seen)) await setTimeout(1);
        await server.kill();
        seen = progress.get();
        killedIn.add(seen.state);
        expect(allowed).toContain(git('rev-parse', 'main'));
        expect(store.prepare("select problem from mission_tasks where state = 'failed'").all()).toEqual([]);
        expect(seen.state).not.toBe('unverified');
        await server.start();
      }
      return admin.api.missions.get({ id });
    }

    const { candidate } = await killAtEachStep(mission.approve, 'verified', [base]);
    await killAtEachStep(() => admin.api.missions.deliver({ id }), 'delivered', [base, candidate.commit]);

    expect([git('rev-parse', 'main'), git('show', 'main:both.md')]).toEqual([candidate.commit, 'one\na\nb']);
    const ran = readFileSync(join(server.dataDir, 'homes', admin.id, 'ran'), 'utf8');
    expect(ran.trim().split('\n').sort()).toEqual(['a', 'b', 'c', 'integrator']);
    expect(await mission.runs()).toHaveLength(5);
    expect([...killedIn]).toEqual(expect.arrayContaining(['running', 'verifying', 'verified', 'delivered']));
  });
});
