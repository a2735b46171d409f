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
const MAX_EARLIER_BYTES = 4 * 1024 * 1024;

function keyOf(runId: string, part: LogFormat | 'screen'): string {
  return `runs/${runId}.${part}`;
}

/** What this attempt of the run has printed, after the end of what the earlier ones did. */
export async function liveRecording(
  parts: Parts,
  run: RunRow,
  format: LogFormat,
  signal: AbortSignal,
): Promise<Buffer> {
  const supervisor = new Supervisor(parts.runtime, run.id);
  const { bytes } = await supervisor.read('recording', { format }, MAX_RECORDING_BYTES, signal);
  if (run.attempt === 1 || !run.recorded) return bytes;

  const stored = await readFile(await parts.platform.blobs.localPath(keyOf(run.id, format)));
  const mark = Buffer.from(`\n[Attempt ${run.attempt}]\n`.replaceAll('\n', format === 'raw' ? '\r\n' : '\n'));
  // An earlier try at publishing may have stored this attempt already.
  const end = stored.includes(mark) ? stored.lastIndexOf(mark) : stored.length;
  const start = end > MAX_EARLIER_BYTES ? stored.indexOf('\n', end - MAX_EARLIER_BYTES) + 1 || end : 0;
  return Buffer.concat([stored.subarray(start, end), mark, bytes]);
}

export async function storeRecording(
  parts: Parts,
  run: RunRow,
  screen: Screen,
  signal: AbortSignal,
): Promise<void> {
  const contents = [
    ['raw', await liveRecording(parts, run, 'raw', signal)],
    ['text', await liveRecording(parts, run, 'text', signal)],
    ['screen', Buffer.from(JSON.stringify(screen))],
  ] as const;
  await Promise.all(
    contents.map(([part, bytes]) => parts.platform.blobs.write(keyOf(run.id, part), Readable.from(bytes))),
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
