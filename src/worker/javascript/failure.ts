import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';

const MAX_MESSAGE_LENGTH = 2000;

const REMEDIES: [RegExp, string][] = [
  [
    /bigint/i,
    'Columns of wide integers hold BigInts. Write 2n for 2, or turn one into a number with Number(x).',
  ],
  [
    /'(fetch|require|process|setTimeout|setInterval)' is not defined|could not load module/,
    'A script has no network, files, modules or timers.',
  ],
  [/' is not defined/, 'A file or named result is tables.name, and a parameter is params.name.'],
];

/** Explains what a script threw, which can be any value. */
export function failureOf(
  thrown: unknown,
  source: string,
  memory: { memoryBytes: number; isFull: boolean },
): AetherError {
  const { name, message, stack } = Object(thrown);
  const isError = typeof name === 'string' && typeof message === 'string';
  // With no memory left, the engine cannot even make the error that says so.
  if (message === 'out of memory' || (memory.isFull && (!isError || thrown instanceof Error))) {
    return new AetherError(
      'query_failed',
      `The script was stopped at its memory limit of ${formatBytes(memory.memoryBytes)}.`,
      {
        remedy: 'Narrow its tables with SQL first, or ask an admin to raise AETHER_WORKER_MEMORY_BYTES.',
      },
    );
  }
  const plain = typeof thrown === 'object' ? JSON.stringify(thrown) : String(thrown);
  const text = (isError ? `${name}: ${message}` : plain).slice(0, MAX_MESSAGE_LENGTH);
  return new AetherError('query_failed', text, {
    remedy: REMEDIES.find(([pattern]) => pattern.test(text))?.[1],
    details: { position: positionOf(String(stack), source) },
  });
}

/** The engine counts lines from that of the function around the script, and columns in code points. */
function positionOf(stack: string, source: string): number | undefined {
  const [, line, column] = /[ (]cell:(\d+):(\d+)/.exec(stack) ?? [];
  if (!line || Number(line) < 2) return undefined;
  const lines = source.split('\n');
  const before = [...(lines[Number(line) - 2] ?? '')].slice(0, Number(column) - 1).join('');
  return Math.min(source.length, [...lines.slice(0, Number(line) - 2), before].join('\n').length);
}
