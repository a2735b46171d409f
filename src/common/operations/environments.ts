import * as z from 'zod';
import { MAX_IMAGE_BYTES } from '../runs/terminal-socket.ts';
import { noun } from './contract.ts';
import { done, noInput, timestamp } from './fields.ts';

const shell = z.object({ shell: z.int().min(1).describe("The shell's number within your environment") });

const environment = z.object({
  state: z.enum(['stopped', 'starting', 'running']),
  detail: z.string().nullable().describe('How far its image is, while it starts'),
  shells: z.array(shell.shape.shell).describe('The numbers of the open shells'),
  savedAt: timestamp
    .nullable()
    .describe('When the system that your runs start from was saved; null for the standard one'),
  readOnly: z
    .object({ message: z.string(), remedy: z.string() })
    .nullable()
    .describe('Why this server cannot keep changes to the system, if it cannot'),
});
export type Environment = z.infer<typeof environment>;

const env = noun('env', {
  get: {
    route: 'GET /environment',
    summary: 'Show how your environment stands, without starting it',
    input: noInput,
    output: environment,
  },
  stop: {
    route: 'POST /environment/stop',
    summary: 'End its shells and programs. Your home and what you installed stay',
    input: noInput,
    output: done,
  },
  save: {
    route: 'POST /environment/save',
    summary: "Have your later runs start from your environment's system as it is now",
    input: noInput,
    output: environment,
  },
  reset: {
    route: 'POST /environment/reset',
    summary: 'Stop it and return to the standard system, for your runs too. Your home stays',
    input: noInput,
    output: environment,
  },
  openShell: {
    route: 'POST /environment/shells',
    summary: 'Open a shell in your environment, which starts if it is not running',
    input: z.object({
      typed: z
        .string()
        .max(2000)
        .regex(/^\P{Cc}*$/u, 'must be one line')
        .optional()
        .describe('A command to type at its prompt, without Enter'),
    }),
    output: shell,
    cli: false,
  },
  closeShell: {
    route: 'DELETE /environment/shells',
    summary: 'End a shell',
    input: shell,
    output: done,
    cli: { args: ['shell'] },
  },
  uploadImage: {
    route: 'POST /environment/images',
    summary: "Put a PNG, JPEG, GIF or WebP image in your environment's /tmp",
    input: noInput,
    output: z.object({ path: z.string() }),
    upload: true,
    maxBodyBytes: MAX_IMAGE_BYTES,
    cli: false,
  },
});

const bytes = z.int().min(0);
const pool = z.object({ bytes, inUse: z.boolean(), usedAt: timestamp }).nullable();

const usage = z.object({
  totalBytes: bytes,
  freeBytes: bytes,
  leastFreeBytes: bytes.describe('Below this, no run starts'),
  parts: z
    .array(z.object({ name: z.string(), bytes }))
    .describe('The data directory, largest first. Only the platform admin is told'),
  members: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      orgId: z.string().describe('An account has a home in each of its orgs'),
      orgName: z.string(),
      homeBytes: bytes,
      environmentBytes: bytes.describe(
        "Its /tmp, and its changes to the system unless those are in Docker's storage",
      ),
      runCache: pool,
      terminalCache: pool,
    }),
  ),
  undeletedBytes: bytes.describe(
    'Reclaimed caches that could not be deleted yet. That is tried again every hour',
  ),
});
export type DiskUsage = z.infer<typeof usage>;

const disk = noun('disk', {
  get: { route: 'GET /disk', summary: "Measure what uses the server's disk", input: noInput, output: usage },
  reclaim: {
    route: 'POST /disk/reclaim',
    summary: "Delete your members' package caches that no sandbox is using",
    input: noInput,
    output: z.object({ pools: z.int().min(0).describe('How many were deleted') }),
  },
});

export const environmentOperations = { env, disk };
