// A report as a message for outside. Its rows are read through the API's own operations, as the schedule's owner.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { formatBytes } from '../../common/bytes.ts';
import { hasCode } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Firing, FiringStep } from '../../common/operations/schedules.ts';
import { isNumeric, type Value } from '../../common/results/columns.ts';
import { valuesInWords } from '../../common/schedules/values.ts';
import type { Message } from '../delivery/index.ts';
import type { Caller } from '../platform/index.ts';
import type { CallOperation } from '../tools/index.ts';
import { optionsOf, type ScheduleRow } from './records.ts';
import { outcomeOf, type Report } from './reporting.ts';

type Excerpt = NonNullable<Message['tables']>[number];
type Attachment = NonNullable<Message['attachments']>[number];

const MAX_TABLES = 20;
const MAX_LISTED_STEPS = 30;
const EXCERPT = { rows: 10, columns: 10, length: 100 };
/** Encoded, this stays under the 10 MB that mail servers commonly take. */
const MAX_ATTACHED_BYTES = 7 * 1024 ** 2;

export interface Occasion {
  row: ScheduleRow;
  firing: Firing;
  report: Report;
  owner: Caller;
  call: CallOperation;
}

export async function compose(occasion: Occasion): Promise<Message> {
  const { row, firing, report, owner } = occasion;
  const { id, status, dueAt, startedAt, durationMs, error, runId, steps } = firing;
  const format = { timeZone: row.timezone, dateStyle: 'medium', timeStyle: 'long' } as const;
  const time = new Date(startedAt).toLocaleString('en-GB', format);
  const seconds = ((durationMs ?? 0) / 1000).toFixed(1);
  const failed = steps.filter((step) => step.error);
  const causes = failed.length > 0 ? listed(failed) : [error?.message];
  const shown = new Set(report.steps.slice(0, MAX_TABLES));
  const paragraphs = [
    `${owner.name}’s schedule started on ${time}, and ${status} after ${seconds} s.`,
    valuesInWords(optionsOf(row).params).join('\n'),
    error ? [...causes, error.remedy].filter(Boolean).join('\n') : '',
    listed(steps.filter((step) => !step.error && !shown.has(step))).join('\n'),
    report.steps.length > MAX_TABLES ? `Only the first ${MAX_TABLES} results are shown.` : '',
  ];
  return {
    subject: `${row.name}: ${error ? 'failed' : report.outcome}`,
    heading: !error && shown.size > 0 ? row.name : undefined,
    paragraphs: paragraphs.filter(Boolean),
    ...(await rowsOf(occasion)),
    path: runId ? `/runs/${runId}` : `/schedules/${row.id}?firing=${id}`,
    data: {
      schedule: { id: row.id, name: row.name },
      firing: { id, status, dueAt, startedAt, durationMs, runId, error: error?.message ?? null },
      results: steps.map(({ label, rowCount, resultId }) => ({ label, rowCount, resultId })),
    },
  };
}

function listed(steps: FiringStep[]): string[] {
  const more = steps.length - MAX_LISTED_STEPS;
  return [...steps.slice(0, MAX_LISTED_STEPS).map(outcomeOf), ...(more > 0 ? [`and ${more} more`] : [])];
}

async function rowsOf({ row, report, call }: Occasion): Promise<Pick<Message, 'tables' | 'attachments'>> {
  const isMailed = optionsOf(row).emails.length > 0;
  const tables: Excerpt[] = [];
  const attachments: Attachment[] = [];
  let room = MAX_ATTACHED_BYTES;
  for (const step of report.steps.slice(0, MAX_TABLES)) {
    try {
      const result = await call(operations.results.get, { id: step.resultId ?? 'none' });
      const excerpt = await excerptOf(call, step, result);
      const file = isMailed ? await csvOf(call, step, result, room) : undefined;
      if (file) attachments.push(file);
      room -= Buffer.byteLength(file?.base64 ?? '', 'base64');
      const tooLarge = `No CSV is attached: a mail carries ${formatBytes(MAX_ATTACHED_BYTES)} at most.`;
      tables.push(isMailed && !file ? { ...excerpt, note: `${excerpt.note} ${tooLarge}`.trim() } : excerpt);
    } catch (error) {
      if (!hasCode(error, 'not_found', 'forbidden')) throw error;
      tables.push({ title: step.label, columns: [], rows: [], note: 'Its rows can no longer be read.' });
    }
  }
  return { tables, attachments };
}

function textOf(value: Value): string {
  const text = String(value ?? '');
  return text.length > EXCERPT.length ? `${text.slice(0, EXCERPT.length).toWellFormed()}…` : text;
}

async function excerptOf(call: CallOperation, step: FiringStep, result: Result): Promise<Excerpt> {
  const { id, columns, rowCount, cut } = result;
  const { rows } = await call(operations.results.rows, { id, limit: EXCERPT.rows });
  const notes = [
    rows.length < rowCount && `The first ${rows.length} of ${rowCount.toLocaleString('en')} rows.`,
    columns.length > EXCERPT.columns && `The first ${EXCERPT.columns} of ${columns.length} columns.`,
    cut && 'A limit cut this result, or one that it read, so rows are missing.',
  ];
  return {
    title: outcomeOf(step),
    columns: columns.slice(0, EXCERPT.columns).map(({ name }) => textOf(name)),
    numeric: columns.slice(0, EXCERPT.columns).map(({ kind }) => isNumeric(kind)),
    rows: rows.map((row) => row.slice(0, EXCERPT.columns).map(textOf)),
    note: notes.filter(Boolean).join(' '),
  };
}

/** All the rows or, if they do not fit, none. */
async function csvOf(
  call: CallOperation,
  { label }: FiringStep,
  { id, rowCount, columns, byteSize }: Result,
  room: number,
): Promise<Attachment | undefined> {
  // Each value takes a byte at least, so what surely does not fit is not written out first.
  if (rowCount * columns.length > room || byteSize > 4 * MAX_ATTACHED_BYTES) return undefined;
  const fileName = label.replace(/[\p{Cc}/\\]+/gu, ' ').trim() || undefined;
  const {
    body,
    filename = 'result.csv',
    contentType,
    headers,
  } = await call(operations.results.export, { id, fileName });
  const stream = body instanceof Readable ? body : Readable.from([body]);
  if (Number(headers?.['content-length']) > room) return void stream.destroy();
  return { filename, contentType, base64: (await buffer(stream)).toString('base64') };
}
