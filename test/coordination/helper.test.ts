import { expect, onTestFinished, test } from 'vitest';
import { draft, task, withMissions } from '../missions/missions.ts';
import { createWorkspace, ended, HOLD, launchScript, letGo, logsOf, printed } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { firstAdmin, share } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';

const FIRST_ID = `sed -n 's/.*"id": "\\(.*\\)".*/\\1/p' | head -1`;

describeOnEachStore(
  "a mission's mail",
  (store) => {
    const world = withMissions({ store });

    test('reaches a task that has not started, is repeated until acknowledged, and answers a question', async () => {
      const tasks = [
        task('a', 'aether-mission send later "Use port 81"; aether-mission ask --to b "Which name?" > name'),
        task('b', `aether-mission reply $(aether-mission inbox --wait 60 | ${FIRST_ID}) cache; touch b`),
        task(
          'later',
          `aether-mission inbox > one; aether-mission inbox > two; aether-mission inbox --ack $(cat one | ${FIRST_ID}) > three`,
          { dependsOn: ['a'] },
        ),
      ];
      const mission = await draft(world, { tasks });
      const { candidate, tasks: done } = await mission.run();
      const file = (name) => mission.git('show', `${candidate.commit}:${name}`);
      expect(JSON.parse(file('one'))).toMatchObject([
        { kind: 'message', from: 'Task a (a)', text: 'Use port 81' },
      ]);
      expect([file('name'), file('two'), file('three')]).toEqual(['cache', file('one'), '[]']);
      const { items } = await world.admin.api.mail.list({ id: done[0].run.id });
      expect(items.map(({ kind, acknowledged }) => `${kind} ${acknowledged}`)).toEqual([
        'reply true',
        'question true',
        'message true',
      ]);
    });
  },
  ['bubblewrap'],
);

describeWith(['bubblewrap'], 'the helper command', () => {
  const world = withMissions();

  test('warns runs that change the same file, once, and holds back work that is reported as blocked', async () => {
    const edit = (text) => `echo ${text} >> readme.txt; echo edited; ${HOLD}`;
    const tasks = [
      task('a', `${edit('a')}; aether-mission status; aether-mission report --blocked "No key"`),
      task('b', edit('b')),
    ];
    const mission = await draft(world, { tasks });
    await mission.approve();
    const [a, b] = (await mission.when((now) => now.tasks.every(({ run }) => run))).tasks.map(({ run }) => ({
      ...run,
      owner: world.admin,
    }));
    for (const run of [a, b]) await printed(world.admin, run, 'edited');
    for (const _ of [1, 2]) await world.server.advance(20_000);
    expect((await world.admin.api.mail.list({ id: b.id })).items).toMatchObject([
      { kind: 'warning', text: expect.stringContaining('(a) have both changed readme.txt') },
    ]);
    letGo(world.server, a);
    const [first] = (await mission.when((now) => now.tasks[0].state !== 'running')).tasks;
    expect(first).toMatchObject({ state: 'review', submissions: [{ summary: 'No key' }] });
    expect(await logsOf(world.admin, a)).toMatch(/"unread": 1.*"bothChanged": \[\s*"readme.txt"/s);

    await world.admin.api.missions.cancel({ id: mission.id });
    await ended(world.admin, b);
    await world.admin.api.runs.message({ id: a.id, text: '$ aether-mission send b hello' });
    await printed(world.admin, a, 'can no longer act');
  });

  test("does not reach another member's run, bounds an inbox, and speaks MCP", async () => {
    const { admin, member } = world;
    const { id } = await createWorkspace(admin);
    await share(admin, id, member, ['view', 'launch']);
    const [theirs, mine] = [
      await launchScript(member, id, 'sleep 600'),
      await launchScript(admin, id, 'sleep 600'),
    ];
    const rpc = (message) => `'${JSON.stringify({ jsonrpc: '2.0', ...message })}'`;
    const hello = rpc({
      id: 0,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
    });
    const send = rpc({
      id: 1,
      method: 'tools/call',
      params: { name: 'send', arguments: { to: mine.id, text: 'Hello' } },
    });
    const flood = `for n in $(seq 101); do echo ${send} >&3; read -r last <&4; done; echo "$last"`;
    const script = `aether-mission send ${theirs.id} hello; aether-mission send ${mine.id} "$(printf %20000s | tr ' ' x)"
      coproc aether-mission mcp; exec 3>&\${COPROC[1]} 4<&\${COPROC[0]}; echo ${hello} >&3; read -r _ <&4; ${flood}`;
    const log = await logsOf(admin, await ended(admin, await launchScript(admin, id, script)));
    expect(log).toMatch(/nobody called.*text: must have at most.*inbox of Do the work is full/s);
    expect((await admin.api.mail.list({ id: mine.id, limit: 500 })).items).toHaveLength(100);
  });

  test('a question puts its run under Needs you, and gets its answer through a killed server', async () => {
    const server = await spawnServer();
    onTestFinished(server.stop);
    const admin = await firstAdmin(server);
    const { api } = admin;
    const run = await launchScript(
      admin,
      (await createWorkspace(admin)).id,
      'echo "Told: $(aether-mission ask "Which port?" --option 80 81 --wait 600)"',
    );
    const { id } = run;
    const asking = await until(
      async () => (await api.runs.get({ id })).attention === 'question' && api.runs.get({ id }),
    );
    expect([asking.state, asking.problem.message]).toEqual(['needs-attention', 'It asks: Which port?']);
    await server.kill();
    await server.start();
    const [question, ...others] = (await api.mail.list({ id })).items;
    expect([question, others]).toMatchObject([{ open: true, options: ['80', '81'] }, []]);
    await api.mail.answer({ id, mailId: question.id, text: '81' });
    await expect(api.mail.answer({ id, mailId: question.id, text: '80' })).rejects.toThrow(
      'First Admin answered first: 81',
    );
    expect(await logsOf(admin, await ended(admin, run))).toContain('Told: 81');
  });
});
