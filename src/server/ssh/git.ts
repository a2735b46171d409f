import { AetherError } from '../../common/errors.ts';
import type { MemberConnection } from './connection.ts';
import { findKey, holderOf } from './keys.ts';
import type { Line } from './line.ts';

const COMMAND =
  /^git[- ](?<service>upload-pack|receive-pack) '?\/?(?:git\/)?(?<id>[\w-]{1,64})(?:\.git)?\/?'?$/;

interface GitRequest {
  command: string;
  /** The client's `GIT_PROTOCOL`. */
  protocol: string | undefined;
  signal: AbortSignal;
}

export async function serveGit(connection: MemberConnection, line: Line, request: GitRequest): Promise<void> {
  const { platform, git } = connection.parts;
  const { service, id = '' } = COMMAND.exec(request.command)?.groups ?? {};
  if (service !== 'upload-pack' && service !== 'receive-pack') {
    throw new AetherError('invalid_input', 'The user git serves only git clone, fetch and push.', {
      remedy: "Copy the address from the workspace's page.",
    });
  }
  // Only now is it known in which of the member's orgs the key is wanted.
  const key = (await findKey(platform, connection.key.fingerprint, id)) ?? connection.key;
  const visit = await git.admit(await holderOf(platform, key), { ...request, id, service });
  const check = async (): Promise<void> => git.confirm(await holderOf(platform, key), visit);
  connection.checks.add(check);
  try {
    await line.send(git.converse(visit, line.input));
  } finally {
    connection.checks.delete(check);
  }
}
