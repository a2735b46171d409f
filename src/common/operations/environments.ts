import * as z from 'zod';
import { MAX_IMAGE_BYTES } from '../runs/terminal-socket.ts';
import { noun } from './contract.ts';
import { done } from './fields.ts';

const nothing = z.object({});
const shell = z.object({ shell: z.int().min(1).describe("The shell's number within your environment") });

const environment = z.object({
  state: z.enum(['stopped', 'starting', 'running']),
  detail: z.string().nullable().describe('How far its image is, while it starts'),
  shells: z.array(shell.shape.shell).describe('The numbers of the open shells'),
});
export type Environment = z.infer<typeof environment>;

const env = noun('env', {
  get: {
    route: 'GET /environment',
    summary: 'Show how your environment stands, without starting it',
    input: nothing,
    output: environment,
  },
  stop: {
    route: 'POST /environment/stop',
    summary: 'End its shells and programs. Your home and what you installed stay',
    input: nothing,
    output: done,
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
    input: nothing,
    output: z.object({ path: z.string() }),
    upload: true,
    maxBodyBytes: MAX_IMAGE_BYTES,
    cli: false,
  },
});

export const environmentOperations = { env };
