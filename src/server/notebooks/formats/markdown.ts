import { fromMarkdown } from 'mdast-util-from-markdown';
import * as z from 'zod';
import { codeBlockOf } from '../../../common/documents/markdown/escape.ts';
import { type Cell, type CellContent, cellSettings } from '../../../common/notebooks/cell.ts';
import { withPlainLineEnds } from '../../../common/notebooks/model.ts';
import { type ParameterDefinition, parameterDefinitions } from '../../../common/parameters/definition.ts';
import { type Imported, parseJson, settingsOf, unreadable } from './imported.ts';

/*
 * Each cell follows a comment, `<!-- cell {settings} -->`, which no Markdown viewer shows. Parameters
 * have a comment each, above the cells.
 * A line of a cell's own that looks like one is written with a backslash before it.
 */
const TITLE = /^\s*<!-- notebook (\{[^\n]*\}) -->[ \t]*(?:\n|$)/;
const PARAMETER = /\s*<!-- parameter (\{[^\n]*\}) -->[ \t]*(?:\n|$)/gy;
const MARKER = /(?<=^|\n)<!-- cell (\{[^\n]*\} )?-->[ \t]*(?:\n|$)/;
const LOOKS_MARKED = /(?<=^|\n)(?=\\*<!-- cell )/g;
const ESCAPE = /(?<=^|\n)\\(?=\\*<!-- cell )/g;

export function writeMarkdown(name: string, cells: Cell[], parameters: ParameterDefinition[] = []): string {
  const blocks = cells.map((cell) => {
    const source = cell.source.replace(LOOKS_MARKED, '\\');
    return `${comment('cell', settingsOf(cell))}\n${cell.kind === 'markdown' ? source : codeBlockOf(source, cell.kind)}\n`;
  });
  const head = [comment('notebook', { name }), ...parameters.map((fields) => comment('parameter', fields))];
  return [`${head.join('\n')}\n`, ...blocks].join('\n');
}

function comment(label: string, fields: Record<string, unknown>): string {
  const json = JSON.stringify(fields).replaceAll('>', '\\u003e');
  return json === '{}' ? `<!-- ${label} -->` : `<!-- ${label} ${json} -->`;
}

export function readMarkdown(file: string): Imported {
  const text = withPlainLineEnds(file);
  const [titleLine = '', title = '{}'] = TITLE.exec(text) ?? [];
  const { name } = parseJson(title, z.object({ name: z.string().optional() }), "The notebook's comment");
  const rest = text.slice(titleLine.length);
  const defined = [...rest.matchAll(PARAMETER)].map(([, json]) => json);
  const parameters = parseJson(`[${defined.join()}]`, parameterDefinitions, 'The list of parameters');
  const [unmarked = '', ...parts] = rest.replace(PARAMETER, '').split(MARKER);
  const cells = splitAtQueries(unmarked);
  for (let index = 0; index < parts.length; index += 2) {
    const what = `Cell ${cells.length + 1}`;
    const settings = parseJson(parts[index] ?? '{}', cellSettings.partial(), `${what}'s comment`);
    const body = (parts[index + 1] ?? '').replace(ESCAPE, '');
    if (settings.kind !== 'markdown') cells.push(...markedQuery(body, settings, what));
    else cells.push({ ...settings, source: body.replace(index + 2 < parts.length ? /\n\n?$/ : /\n$/, '') });
  }
  return { name, cells, parameters, notes: [] };
}

/** Text that someone has added below the code block becomes cells of its own. */
function markedQuery(body: string, settings: Partial<CellContent>, what: string): Partial<CellContent>[] {
  const { kind = 'sql' } = settings;
  const [block, , language, source = ''] =
    /^\s*(`{3,})(\w+)[ \t]*\n(?:([\s\S]*?)\n)?\1[ \t]*(?:\n|$)/.exec(body) ?? [];
  if (!block || language !== kind) {
    const label = kind === 'sql' ? 'SQL' : 'JavaScript';
    throw unreadable(`${what} is a ${label} cell, but no complete \`\`\`${kind} block follows its comment.`);
  }
  return [{ ...settings, source }, ...splitAtQueries(body.slice(block.length))];
}

/** Ordinary Markdown: each `sql` code block becomes a SQL cell, and the text between them Markdown cells. */
function splitAtQueries(text: string): Partial<CellContent>[] {
  const cells: Partial<CellContent>[] = [];
  let from = 0;
  const addText = (to: number | undefined): void => {
    const source = text
      .slice(from, to)
      .replace(/^\s*\n/, '')
      .trimEnd();
    if (source !== '') cells.push({ kind: 'markdown', source });
  };
  for (const node of fromMarkdown(text).children) {
    if (node.type !== 'code' || node.lang?.toLowerCase() !== 'sql') continue;
    addText(node.position?.start.offset);
    cells.push({ kind: 'sql', source: node.value });
    from = node.position?.end.offset ?? from;
  }
  addText(text.length);
  return cells;
}
