import * as z from 'zod';
import { codeBlockOf } from '../../../common/documents/markdown/escape.ts';
import { blockTokens, countLines } from '../../../common/documents/markdown/tokenizer.ts';
import { type Cell, type CellContent, cellSettings } from '../../../common/notebooks/cell.ts';
import { withPlainLineEnds } from '../../../common/notebooks/model.ts';
import { type ParameterDefinition, parameterDefinitions } from '../../../common/parameters/definition.ts';
import { checkCellCount, type Imported, parseJson, settingsOf, unreadable } from './imported.ts';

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

const someSettings = cellSettings.partial();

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
  checkCellCount(parts.length / 2);
  const cells: Partial<CellContent>[] = [];
  let looseLines = 0;
  const addLoose = (loose: string): void => {
    looseLines = countLines(loose, looseLines);
    for (const cell of splitAtQueries(loose)) cells.push(cell);
  };
  addLoose(unmarked);
  for (let index = 0; index < parts.length; index += 2) {
    const what = `Cell ${cells.length + 1}`;
    const settings = parseJson(parts[index] ?? '{}', someSettings, `${what}'s comment`);
    const body = (parts[index + 1] ?? '').replace(ESCAPE, '');
    const { source, below } =
      settings.kind === 'markdown'
        ? { source: body.replace(index + 2 < parts.length ? /\n\n?$/ : /\n$/, ''), below: '' }
        : markedQuery(body, settings.kind ?? 'sql', what);
    cells.push({ ...settings, source });
    addLoose(below);
  }
  return { name, cells, parameters, notes: [] };
}

/** The code block, and any text that someone has added below it. */
function markedQuery(body: string, kind: string, what: string): { source: string; below: string } {
  const [block, , language, source = ''] =
    /^\s*(`{3,})(\w+)[ \t]*\n(?:([\s\S]*?)\n)?\1[ \t]*(?:\n|$)/.exec(body) ?? [];
  if (!block || language !== kind) {
    const label = kind === 'sql' ? 'SQL' : 'JavaScript';
    throw unreadable(`${what} is a ${label} cell, but no complete \`\`\`${kind} block follows its comment.`);
  }
  return { source, below: body.slice(block.length) };
}

/** Ordinary Markdown: each `sql` code block becomes a SQL cell, and the text between them Markdown cells. */
function splitAtQueries(text: string): Partial<CellContent>[] {
  const cells: Partial<CellContent>[] = [];
  const lines = text.split('\n');
  let from = 0;
  const addText = (to: number): void => {
    const source = lines
      .slice(from, to)
      .join('\n')
      .replace(/^\s*\n/, '')
      .trimEnd();
    if (source !== '') cells.push({ kind: 'markdown', source });
  };
  for (const { type, level, info, content, map } of blockTokens(text, { limited: true })) {
    if (type !== 'fence' || level > 0 || !map || !/^\s*sql(\s|$)/i.test(info)) continue;
    addText(map[0]);
    cells.push({ kind: 'sql', source: content.replace(/\n$/, '') });
    from = map[1];
  }
  addText(lines.length);
  return cells;
}
