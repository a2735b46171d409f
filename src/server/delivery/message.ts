// A message, and how it reads as text and as HTML. All of it is plain text, whoever wrote it.
import { html } from 'hono/html';

interface Excerpt {
  title: string;
  columns: string[];
  /** By column. */
  numeric?: boolean[];
  rows: string[][];
  /** Says what is left out. */
  note?: string | undefined;
}

export interface Message {
  subject: string;
  /** Above a mail's body, in place of the subject. */
  heading?: string | undefined;
  paragraphs: string[];
  tables?: Excerpt[];
  /** The page that it is about, from the server's root. */
  path?: string;
  /** For email alone. Mail servers commonly refuse more than 10 MB in all. */
  attachments?: { filename: string; contentType: string; base64: string }[];
  /** For a webhook alone: the same facts, for a program. */
  data?: Record<string, unknown>;
}

/** The receiver has said no, and would again. */
export class Refusal extends Error {}

export function linkOf({ path }: Message, origin: string): string | undefined {
  return path === undefined ? undefined : origin + path;
}

export function textOf({ paragraphs, tables = [] }: Message): string[] {
  const lineOf = (cells: string[]): string => cells.join(' | ').replace(/\s+/g, ' ');
  const excerpts = tables.map(({ title, columns, rows, note }) =>
    [title, ...[columns, ...rows].map(lineOf), note].filter(Boolean).join('\n'),
  );
  return [...paragraphs, ...excerpts];
}

const CELL = 'border-bottom:1px solid #e4e4e7;padding:6px 16px 6px 0;vertical-align:top';
const MAX_UNBROKEN = 30;
const MUTED = 'color:#62626b';

function tableOf({ title, columns, numeric, rows, note }: Excerpt): ReturnType<typeof html> {
  const styleOf = (index: number): string => `${CELL};text-align:${numeric?.[index] ? 'right' : 'left'}`;
  // A date is not to be broken at its hyphens.
  const wrapOf = (value: string): string =>
    value.length > MAX_UNBROKEN ? 'min-width:160px' : 'white-space:nowrap';
  return html`<h2 style="font-size:15px;margin:24px 0 4px">${title}</h2>
<div style="overflow-x:auto"><table style="border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums">
<tr>${columns.map((name, index) => html`<th style="${styleOf(index)};${MUTED};font-weight:600">${name}</th>`)}</tr>
${rows.map((row) => html`<tr>${row.map((value, index) => html`<td style="${styleOf(index)};${wrapOf(value)}">${value}</td>`)}</tr>\n`)}
</table></div>${note && html`<p style="${MUTED};font-size:13px;margin:8px 0">${note}</p>`}`;
}

export function htmlOf(message: Message, origin: string): string {
  const link = linkOf(message, origin);
  return String(html`<div style="font:14px/1.5 system-ui,sans-serif;max-width:880px">
<h1 style="font-size:18px;margin:0 0 8px">${message.heading ?? message.subject}</h1>
${message.paragraphs.map((text) => html`<p style="white-space:pre-wrap;margin:8px 0">${text}</p>`)}
${link && html`<p style="margin:8px 0"><a href="${link}">Open in Aether</a></p>`}
${message.tables?.map(tableOf)}
</div>`);
}
