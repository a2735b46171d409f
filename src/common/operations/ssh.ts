import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, name, noInput, timestamp } from './fields.ts';

const sshKey = z.object({
  id,
  name: z.string(),
  type: z.string(),
  fingerprint: z.string(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
  expiresAt: timestamp.nullable().describe('A key that an expiring token added ends with that token'),
});
export type SshKey = z.infer<typeof sshKey>;

const sshServer = z.object({
  host: z.string(),
  port: z.int().nullable().describe('Null if this server takes no SSH connections'),
  problem: z.string().nullable().describe('Why it takes none'),
  hostKey: z.string().describe('The type and the key, as in known_hosts'),
  fingerprint: z.string(),
  environmentUser: z.string().describe('The user name that leads to your environment in this org'),
});

const ssh = noun('ssh', {
  get: {
    route: 'GET /ssh',
    summary: "Show the SSH server's address and host key",
    input: noInput,
    output: sshServer,
  },
  listKeys: {
    route: 'GET /ssh/keys',
    summary: 'List your SSH keys',
    input: noInput,
    output: listOf(sshKey),
    cli: { columns: ['id', 'name', 'fingerprint', 'lastUsedAt'] },
  },
  addKey: {
    route: 'POST /ssh/keys',
    summary: 'Add an SSH public key, which acts as you',
    input: z.object({
      key: z.string().max(16_384).describe('The contents of a .pub file'),
      name: name.optional().describe("The key's comment unless given"),
    }),
    output: sshKey,
    cli: false,
  },
  removeKey: {
    route: 'DELETE /ssh/keys/{id}',
    summary: 'Remove an SSH key, and end its connections',
    input: z.object({ id: idOf('key') }),
    output: done,
  },
});

export const sshOperations = { ssh };
