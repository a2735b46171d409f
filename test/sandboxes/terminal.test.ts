import { createHash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { bytesFrame, jsonFrame } from '../../src/common/supervisor/frames.ts';
import type { Supervisor } from '../../src/server/sandboxes/index.ts';
import { describeWith } from '../support/suites.ts';
import { createRig, SIZE, soon } from './rig.ts';
import { createView, until } from './view.ts';

async function attach(
  supervisor: Supervisor,
  id: string,
  startsReading: Promise<unknown> = Promise.resolve(),
) {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const attachment = await supervisor.attach({ id, memberId: id, name: id }, leaving.signal);
  const view = createView();
  const read = async () => {
    for await (const event of attachment.events) await view.take(event);
  };
  // Reading ends with an error when the viewer leaves or the sandbox is stopped.
  void Promise.allSettled([startsReading.then(read)]);
  const type = (text: string | Buffer) => attachment.send(Buffer.from(text));
  return { ...view, send: attachment.send, type, leave: () => leaving.abort() };
}

describeWith(['bubblewrap'], "a supervisor's terminal", () => {
  test('the last line of a burst is recorded before the exit is reported', async () => {
    const rig = await createRig();
    for (let round = 0; round < 5; round++) {
      const agent = await rig.launch('seq 50000; exit 3');
      expect(await agent.exited()).toBe(3);
      expect((await agent.recording()).split('\n')).toHaveLength(50_001);
    }
  });

  test('the exit is reported though a background process keeps writing', async () => {
    const agent = await (await createRig()).launch("trap '' HUP; yes & sleep 0.2; kill -TERM $$");
    expect(await agent.exited()).toBe(143);
  });

  test('queries are answered once, and every viewer has the same screen', async () => {
    const agent = await (await createRig()).launch(`
    stty -echo -icanon; read -r; printf '\\e[?25l\\e[31mred\\e[m \\e[c\\e[6n\\e]52;c;aGk=\\a'
    IFS= read -r -d . heard; echo "heard \${heard//$'\\e'/^} $(stty size)"; sleep 600`);
    const first = await attach(agent.supervisor, 'first');
    await until(() => first.last('snapshot'));
    first.type('\n');
    await first.shows('red');
    for (const cols of [70, 90, 100]) {
      first.send({ type: 'resize', cols, rows: 30 });
      const passing = await attach(agent.supervisor, 'passing');
      await until(() => passing.last('snapshot') && first.last('size')?.cols === cols);
      expect(passing.answers).toEqual([]);
      passing.leave();
    }
    first.type('.');
    await first.shows('30 100');
    expect(first.text()).toMatch(/red heard \^\[\?1;2c\^\[\d;5R 30 100$/);
    expect(first.answers).toEqual([]);

    const late = await attach(agent.supervisor, 'late');
    await until(() => late.last('snapshot'));
    expect(late.text()).toBe(first.text());
    expect(late.last('snapshot')?.data).toContain('\x1b[?25l');
    expect(await agent.recording('raw')).not.toContain('52;');
  });

  test('a late viewer follows a full-screen program that scrolls a region', async () => {
    const agent = await (await createRig()).launch(`
    stty -echo; printf '\\e[?1049h\\e[Htitle\\e[2;4r\\e[4;1Hready'; read -r; printf '\\n%s' a b c d; sleep 600`);
    const first = await attach(agent.supervisor, 'first');
    await first.shows('ready');
    const late = await attach(agent.supervisor, 'late');
    await late.shows('ready');
    late.type('\n');
    await until(() => late.text().endsWith('d') && first.text().endsWith('d'));
    expect([late.text(), first.text()]).toEqual(['title\nb\nc\nd', 'title\nb\nc\nd']);
  });

  test("only the controller's input and size count, and control can be taken and released", async () => {
    const agent = await (await createRig()).launch('read -r line; echo "got $line $(stty size)"; sleep 600');
    const [first, second] = [
      await attach(agent.supervisor, 'first'),
      await attach(agent.supervisor, 'second'),
    ];
    first.type('a');
    await until(() => second.last('control')?.controllerId === 'first');
    second.type('dropped');
    second.send({ type: 'resize', cols: 50, rows: 10 });
    second.send({ type: 'take-control' });
    await until(() => first.last('control')?.controllerId === 'second');
    first.send({ type: 'resize', cols: 200, rows: 50 });
    second.type('b\r');
    await first.shows('got ab 10 50');

    second.leave();
    await until(() => first.last('control')?.controllerId === null);
    expect(first.last('control')?.viewers).toEqual([{ id: 'first', memberId: 'first', name: 'first' }]);
  });

  test('a viewer that reads nothing holds up nobody, and is then resynchronised', async () => {
    const agent = await (await createRig()).launch(`
    read -r; yes ${'x'.repeat(70)} | head -c 14000000; echo; echo the end`);
    const slow = await attach(agent.supervisor, 'slow', agent.exited());
    slow.type('\n');
    await until(() => slow.last('exit'));
    expect(slow.all('snapshot')).toHaveLength(2);
    expect(slow.text()).toMatch(/the end$/);

    const recording = await agent.recording('raw');
    expect(recording.length).toBeLessThan(9 * 1024 * 1024);
    expect(recording).toMatch(/^\[Earlier output was not kept\.\]/);
    expect(recording.slice(-9)).toBe('the end\r\n');
  });

  test('a long paste arrives whole in a program that is not reading yet, and blocks nothing else', async () => {
    const paste = Buffer.from('0123456789é\n'.repeat(20_000));
    const agent = await (await createRig()).launch(`
    stty raw -echo; echo ready; sleep 1; head -c ${paste.length} | sha256sum; sleep 600`);
    const viewer = await attach(agent.supervisor, 'viewer');
    await viewer.shows('ready');
    viewer.type(paste);
    expect((await agent.diff()).files).toEqual([]);
    await viewer.shows(createHash('sha256').update(paste).digest('hex'));
  });

  test('messages sent at once are each one paste, a pause and Enter, and a repeat is dropped', async () => {
    const reader = `process.stdin.setRawMode(true); process.stdout.write('\\x1b[?2004h'); const reads = [];
      process.stdin.on('data', (bytes) => {
        if (bytes.includes(4)) return process.stdout.write(JSON.stringify([...reads, bytes.toString('latin1', 0, bytes.length - 1)]), () => process.exit());
        reads.push(bytes.toString('latin1'));
      })`;
    const agent = await (await createRig()).launch(`exec node -e "${reader}"`);
    const message = (id: string, text: string) => agent.supervisor.ask('message', { id, text }, soon());
    const lines = (letter: string) => Array(5).fill(letter.repeat(3400)).join('\n');
    const sent = [
      message('a', `${lines('a')}\x1b[201~\r\x03`),
      message('b', lines('b')),
      message('b', lines('b')),
    ];
    expect(await Promise.all(sent)).toEqual(Array(3).fill({ delivered: true }));
    (await attach(agent.supervisor, 'viewer')).type('\x04');

    await agent.exited();
    const reads: string[] = JSON.parse((await agent.recording('raw')).replace('\x1b[?2004h', ''));
    expect(Buffer.from(reads.join(''), 'latin1').toString().split('\r').sort()).toEqual([
      '',
      `\x1b[200~${lines('a')}␛[201~\n␃\x1b[201~`,
      `\x1b[200~${lines('b')}\x1b[201~`,
    ]);
    expect(await message('late', 'Too late')).toEqual({ delivered: false });
  });

  test('wherever a connection is cut, the agent has received whole frames from its start', async () => {
    const rig = await createRig();
    const agent = await rig.launch('stty raw -echo; echo ready; cat');
    const watcher = await attach(agent.supervisor, 'watcher');
    await watcher.shows('ready');
    const typed = Buffer.concat(['<ab', 'é', 'z>'].map((text) => bytesFrame(Buffer.from(text))));
    let expected = '';
    for (let cut = 0; cut <= typed.length; cut++) {
      const socket = await rig.runtime.connect(agent.id);
      const request = jsonFrame({ type: 'attach', viewer: { id: 'cut', memberId: 'cut', name: 'cut' } });
      const joins = watcher.all('control').length;
      socket?.resume().end(Buffer.concat([request, typed.subarray(0, cut)]));
      await until(
        () => watcher.all('control').length > joins && watcher.last('control')?.viewers.length === 1,
      );
      expected += (cut >= 8 ? '<ab' : '') + (cut >= 15 ? 'é' : '') + (cut === typed.length ? 'z>' : '');
    }
    await until(async () => (await agent.recording()).endsWith('>'));
    expect(await agent.recording()).toBe(`ready\n${expected}`);
  });

  test('the recording and the last screen outlast the supervisor', async () => {
    const rig = await createRig();
    const outcome = { size: SIZE, scrollback: 100 };
    const killed = await rig.launch("printf '10%%\\r\\e[32m100%%\\e[m\\n'; sleep 600");
    await until(async () => (await killed.recording()).includes('100%'));
    await rig.runtime.start(killed.spec);
    expect(await killed.recording()).toBe('100%\n');
    expect(await killed.supervisor.ask('outcome', outcome, soon())).toMatchObject({
      exitCode: null,
      screen: { data: expect.stringContaining('100%') },
    });

    const exited = await rig.launch('exit 5');
    await exited.exited();
    await rig.runtime.start(exited.spec);
    expect((await exited.supervisor.ask('outcome', outcome, soon())).exitCode).toBe(5);
  });
});
