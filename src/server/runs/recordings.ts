// What is kept of a run's terminal after its sandbox has gone.
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { DEFAULT_SIZE } from '../../common/runs/terminal-socket.ts';
import type { Screen } from '../../common/supervisor/protocol.ts';
import { Supervisor } from '../sandboxes/index.ts';
import type { Parts } from './parts.ts';
import type { RunRow } from './records.ts';

export type LogFormat = 'raw' | 'text';

const MAX_RECORDING_BYTES = 16 * 1024 * 1024;

function keyOf(runId: string, part: LogFormat | 'screen'): string {
  return `runs/${runId}.${part}`;
}

export async function liveRecording(
  { runtime }: Parts,
  runId: string,
  format: LogFormat,
  signal: AbortSignal,
): Promise<Buffer> {
  return (await new Supervisor(runtime, runId).read('recording', { format }, MAX_RECORDING_BYTES, signal))
    .bytes;
}

export async function storeRecording(
  parts: Parts,
  runId: string,
  screen: Screen,
  signal: AbortSignal,
): Promise<void> {
  const contents = [
    ['raw', await liveRecording(parts, runId, 'raw', signal)],
    ['text', await liveRecording(parts, runId, 'text', signal)],
    ['screen', Buffer.from(JSON.stringify(screen))],
  ] as const;
  await Promise.all(
    contents.map(([part, bytes]) => parts.platform.blobs.write(keyOf(runId, part), Readable.from(bytes))),
  );
}

export async function storedRecording(
  { platform }: Parts,
  run: RunRow,
  format: LogFormat,
): Promise<Readable | string> {
  return run.recorded ? createReadStream(await platform.blobs.localPath(keyOf(run.id, format))) : '';
}

export async function storedScreen({ platform }: Parts, run: RunRow): Promise<Screen> {
  if (!run.recorded) return { ...DEFAULT_SIZE, data: '' };
  return JSON.parse(await readFile(await platform.blobs.localPath(keyOf(run.id, 'screen')), 'utf8'));
}

export async function removeRecording({ platform }: Parts, runId: string): Promise<void> {
  for (const part of ['raw', 'text', 'screen'] as const) await platform.blobs.remove(keyOf(runId, part));
}
