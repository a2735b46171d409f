import { isUtf8 } from 'node:buffer';
import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { AetherError } from '../common/errors.ts';
import type { CallOptions } from '../common/operations/client.ts';

/** A file, or with `-` the standard input, as the body of an upload. It is streamed, never held whole. */
export async function uploadOf(path: string): Promise<CallOptions['body']> {
  if (path === '-') return process.stdin as unknown as CallOptions['body'];
  const info = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'ENOENT' ? 'there is no such file' : cause.message;
    throw new AetherError('unreadable_file', `Cannot read ${path}: ${reason}.`, { cause });
  });
  if (!info.isFile())
    throw new AetherError('unreadable_file', `${path} is not an ordinary file.`, {
      remedy: 'To send the standard input, give -.',
    });
  return openAsBlob(path);
}

/** The whole of a file, or with `-` of the standard input. */
export async function bytesOf(path: string): Promise<ArrayBuffer> {
  return new Response(await uploadOf(path)).arrayBuffer();
}

/** The same, which must be UTF-8. */
export async function textOf(path: string): Promise<string> {
  const bytes = await bytesOf(path);
  if (!isUtf8(bytes)) throw new AetherError('unreadable_file', `${path} is not UTF-8 text.`);
  return new TextDecoder().decode(bytes);
}

/** All of the standard input, less the line end that `echo` adds. */
export async function readStdin(): Promise<string> {
  return (await text(process.stdin)).replace(/\r?\n$/, '');
}

/** Asks at the terminal. A secret is not echoed. */
export async function ask(question: string, { secret = false } = {}): Promise<string> {
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({
    input: process.stdin,
    output: secret ? silence : process.stderr,
    terminal: true,
  });
  terminal.on('SIGINT', () => process.exit(130));
  if (secret) process.stderr.write(question);
  try {
    return await terminal.question(question);
  } finally {
    terminal.close();
    if (secret) process.stderr.write('\n');
  }
}
