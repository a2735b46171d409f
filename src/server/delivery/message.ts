// A message, and how it reads as text and as HTML. All of it is plain text, whoever wrote it.
import { html } from 'hono/html';

interface Excerpt {
  title: string;
  columns: string[];
  rows: string[][];
  /** Says what is left out. */
  note?: string | undefined;
}

export interface Message {
  subject: string;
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

const CELL = 'border-bottom:1px solid #ddd;padding:4px 12px 4px 0;text-align:left';

export function htmlOf(message: Message, origin: string): string {
  const link = linkOf(message, origin);
  const tables = message.tables?.map(
    ({ title, columns, rows, note }) => html`<h3>${title}</h3>
<table style="border-collapse:collapse">
<tr>${columns.map((name) => html`<th style="${CELL}">${name}</th>`)}</tr>
${rows.map((row) => html`<tr>${row.map((value) => html`<td style="${CELL}">${value}</td>`)}</tr>`)}
</table>${note && html`<p style="color:#666">${note}</p>`}`,
  );
  return String(html`<div style="font:14px/1.5 system-ui,sans-serif">
${message.paragraphs.map((text) => html`<p style="white-space:pre-wrap">${text}</p>`)}
${tables}${link && html`<p><a href="${link}">Open in Aether</a></p>`}
</div>`);
}
