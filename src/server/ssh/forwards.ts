// A local or dynamic forward, which ends on the sandbox's own loopback.
import type { ServerChannel, TcpipRequestInfo } from 'ssh2';
import { AetherError } from '../../common/errors.ts';
import type { MemberConnection } from './connection.ts';
import { openPort } from './destinations.ts';
import { Line } from './line.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '::1', '0:0:0:0:0:0:0:1', '0.0.0.0'];
/** How long a server that has answered gets to read the rest of what a client sent before it left. */
const LINGER_MS = 30_000;

export async function serveForward(
  connection: MemberConnection,
  { destIP, destPort }: TcpipRequestInfo,
  accept: () => ServerChannel,
  reject: () => void,
): Promise<void> {
  const leaving = connection.openChannel();
  const backend = new AbortController();
  let hasAnswered = false;
  let line: Line | undefined;
  leaving.signal.addEventListener('abort', () => {
    if (hasAnswered && !connection.isCutOff) setTimeout(() => backend.abort(), LINGER_MS).unref();
    else backend.abort();
  });
  try {
    const { caller, destination } = await connection.admission;
    if (!destination || !LOOPBACK.includes(destIP.toLowerCase()))
      throw new AetherError('address_refused', "A forward reaches only the sandbox's own loopback.");
    const { input, output, exited } = await openPort(
      connection.parts,
      { caller, destination, port: destPort },
      backend.signal,
    );
    const channel = accept();
    // Its own `close` waits for its input to be read, but this unused side is ended at once.
    channel.stderr.once('finish', () => leaving.abort());
    line = new Line(channel, connection.socket, leaving.signal);
    line.input.pipe(input);
    await line.send(output.iterator({ destroyOnReturn: false }));
    hasAnswered = true;
    line.endOutput();
    await exited;
  } catch (err) {
    connection.parts.platform.log.debug({ err }, 'a forward was refused, or broke off');
  }
  if (line) line.close();
  else reject();
  hasAnswered = false;
  leaving.abort();
}
