import * as z from 'zod';
import { noun } from './contract.ts';
import { idOf } from './fields.ts';

export const RUNTIME_NAMES = ['bubblewrap', 'docker', 'kubernetes', 'off'] as const;
export type RuntimeName = (typeof RUNTIME_NAMES)[number];

export const imageName = z
  .string()
  .trim()
  .max(500)
  .regex(
    /^([\w.-]+:\d+\/)?[a-z\d][a-z\d._-]*(\/[a-z\d][a-z\d._-]*)*(:\w[\w.-]*)?(@sha256:[a-f\d]{64})?$/,
    'must be the name of an image, such as node:24 or ghcr.io/team/tools:1',
  );

const allowedHost = z
  .string()
  .trim()
  .toLowerCase()
  .max(255)
  .regex(
    /^(\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*$/,
    'must be a host such as github.com or *.npmjs.org, with no scheme, port or path',
  );

const settings = z.object({
  image: imageName.nullable().describe('The Docker image of its sandboxes; null for the standard one'),
  memoryMb: z
    .int()
    .min(256)
    .max(2 ** 22)
    .nullable()
    .describe("The memory of one sandbox, in MiB; null for half of the host's, or the pod template's limit"),
  processes: z.int().min(64).max(1_000_000).describe('The most processes and threads in one sandbox'),
  network: z
    .enum(['proxy', 'allowlist', 'off', 'runtime'])
    .describe("The way out. Only the platform admin may choose the runtime's own network"),
  allowlist: z.array(allowedHost).max(200).describe('The hosts that the network `allowlist` reaches'),
});
export type SandboxSettings = z.infer<typeof settings>;

const shown = settings.extend({
  runtime: z.enum(RUNTIME_NAMES).describe('What makes new sandboxes on this server'),
});
export type ShownSandboxSettings = z.infer<typeof shown>;

const target = z.object({ id: idOf('workspace') });

const sandboxes = noun('sandboxes', {
  get: {
    route: 'GET /workspaces/{id}/sandbox',
    summary: "Show the image, limits and network of a workspace's sandboxes",
    input: target,
    output: shown,
  },
  update: {
    route: 'PATCH /workspaces/{id}/sandbox',
    summary: 'Change them, for sandboxes that start from now on',
    input: target.extend({
      ...settings.partial().shape,
      image: imageName
        .or(z.literal(''))
        .nullable()
        .optional()
        .describe('A Docker image; empty or null for the standard one'),
    }),
    output: shown,
  },
});

export const sandboxOperations = { sandboxes };
