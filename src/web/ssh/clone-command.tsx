import type { ReactNode } from 'react';
import { SSH_USERS } from '../../common/ssh/names.ts';
import { api, useApi } from '../api/index.ts';
import { CopyField } from '../ui/index.ts';

/** Shown to a member who has a key. It works without `aether ssh-config`. */
export function SshCloneCommand({ workspaceId, folder }: { workspaceId: string; folder: string }): ReactNode {
  const { data: server } = useApi(api.ssh.get, {});
  const { data: keys } = useApi(api.ssh.listKeys, {});
  if (!server?.port || !keys?.items.length) return null;
  const host = server.host.includes(':') ? `[${server.host}]` : server.host;
  const url = `ssh://${SSH_USERS.git}@${host}:${server.port}/${workspaceId}.git`;
  return <CopyField label="command to clone over SSH" value={`git clone ${url} ${folder}`} />;
}
