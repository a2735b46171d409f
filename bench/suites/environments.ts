// How soon a member has a prompt in their environment, and what a command there costs beside starting the CLI.
import { aether } from '../../test/support/cli.ts';
import { firstAdmin, socketOf } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime, timed } from '../measure.ts';

const TRIES = 5;

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  try {
    const member = await firstAdmin(server);
    async function untilPrompt(): Promise<void> {
      const { shell } = await member.api.env.openShell({});
      const socket = socketOf(member, `/environment/terminal?shell=${shell}`);
      await new Promise((resolve) =>
        socket.on('message', (frame: Buffer) => frame.includes('$') && resolve(shell)),
      );
      socket.close();
    }
    const first = await timed(untilPrompt);
    const later: number[] = [];
    for (let attempt = 0; attempt < TRIES; attempt++) {
      await member.api.env.stop({});
      later.push(await timed(untilPrompt));
    }
    const command = await medianTime(TRIES, () => aether(['terminal', 'exec', 'true'], { as: member }));
    const baseline = await medianTime(TRIES, () => aether(['--version']));
    return [
      { name: "A server's first environment, to a prompt", value: first, unit: 'ms', target: 2000 },
      { name: 'A stopped environment, to a prompt', value: median(later), unit: 'ms', target: 400 },
      {
        name: '`aether terminal exec true` (baseline: aether --version)',
        value: command,
        unit: 'ms',
        target: baseline + 150,
        baseline,
      },
    ];
  } finally {
    await server.stop();
  }
}
