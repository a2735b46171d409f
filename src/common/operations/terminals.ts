import * as z from 'zod';
import { MAX_IMAGE_BYTES } from '../runs/terminal-socket.ts';
import { noun } from './contract.ts';
import { done, idOf, listOf } from './fields.ts';

const run = z.object({ id: idOf('run') });
const shell = z.object({ shell: z.int().min(1).describe("The shell's number within its run") });

const terminals = noun('terminals', {
  listShells: {
    route: 'GET /runs/{id}/shells',
    summary: "List the shells that are open beside a run's agent",
    input: run,
    output: listOf(shell),
  },
  openShell: {
    route: 'POST /runs/{id}/shells',
    summary: "Open a shell in a run's checkout, beside its agent",
    input: run,
    output: shell,
  },
  closeShell: {
    route: 'DELETE /runs/{id}/shells',
    summary: 'End a shell, for everyone who is in it',
    input: run.extend(shell.shape),
    output: done,
    cli: { args: ['shell'] },
  },
  uploadImage: {
    route: 'POST /runs/{id}/images',
    summary: "Put a PNG, JPEG, GIF or WebP image in a run's sandbox, outside its checkout",
    input: run,
    output: z.object({ path: z.string().describe('Where the agent finds it') }),
    upload: true,
    maxBodyBytes: MAX_IMAGE_BYTES,
  },
});

export const terminalOperations = { terminals };
