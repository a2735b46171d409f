import * as z from 'zod';
import { IMAGE_TYPES } from '../../../common/attachments.ts';
import { codeBlockOf } from '../../../common/documents/markdown/escape.ts';
import { type Cell, type CellContent, cellSettings } from '../../../common/notebooks/cell.ts';
import { withPlainLineEnds } from '../../../common/notebooks/model.ts';
import { type ParameterDefinition, parameterDefinitions } from '../../../common/parameters/definition.ts';
import { type Imported, parseJson, settingsOf, unreadable } from './imported.ts';

const MAX_ATTACHED_LENGTH = 64 * 2 ** 20;

const language = z.object({ language: z.string().optional(), name: z.string().optional() }).optional();

const ipynb = z.object({
  nbformat: z.literal(4, 'only format 4 can be read; open and save the file in a current Jupyter'),
  metadata: z
    .object({
      title: z.string().optional(),
      kernelspec: language,
      language_info: language,
      aether: z.object({ parameters: parameterDefinitions.optional() }).optional(),
    })
    .default({}),
  cells: z.array(
    z.object({
      cell_type: z.enum(['code', 'markdown', 'raw']),
      source: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]),
      metadata: z.object({ aether: cellSettings.partial().optional() }).default({}),
      attachments: z.record(z.string(), z.record(z.string(), z.unknown())).default({}),
    }),
  ),
});

export function readIpynb(text: string): Imported {
  const file = parseJson(text, ipynb, 'The notebook');
  const { kernelspec, language_info, title, aether } = file.metadata;
  const kernel = (language_info?.name ?? kernelspec?.language ?? 'python').toLowerCase();
  let keptAsText = 0;
  const cells = file.cells.map(({ cell_type, metadata, attachments, source: raw }): Partial<CellContent> => {
    const source = withPlainLineEnds(raw);
    if (cell_type === 'markdown')
      return { ...metadata.aether, kind: 'markdown', source: withAttached(source, attachments) };
    if (metadata.aether?.kind === 'javascript') return { ...metadata.aether, source };
    const query = cell_type === 'code' && (magicQuery(source) ?? (kernel.endsWith('sql') && { source }));
    if (query) return { ...query, ...metadata.aether, kind: 'sql' };
    if (source.trim() === '') return {};
    keptAsText++;
    return {
      kind: 'markdown',
      source: codeBlockOf(source, cell_type === 'code' ? kernel.replace(/\W/g, '') : ''),
    };
  });
  const attached = file.cells
    .flatMap((cell) => Object.values(cell.attachments))
    .filter((forms) => !addressOf(forms)).length;
  const notes = [
    keptAsText > 0 && `Cells that are not SQL were kept as text, and do not run (${keptAsText}).`,
    attached > 0 && `Attachments that are not PNG, JPEG, GIF or WebP images were left out (${attached}).`,
  ];
  return {
    name: title,
    cells,
    parameters: aether?.parameters,
    notes: notes.filter((note) => note !== false),
  };
}

/** Jupyter keeps a pasted image beside its cell, in one or more formats. */
function addressOf(forms: Record<string, unknown> | undefined): string | undefined {
  const type = Object.values(IMAGE_TYPES).find((each) => forms?.[each]);
  return type && `data:${type};base64,${[forms?.[type]].flat().join('').replace(/\s/g, '')}`;
}

function withAttached(source: string, attachments: Record<string, Record<string, unknown>>): string {
  const addresses = new Map<string, string | undefined>();
  for (const [name, forms] of Object.entries(attachments)) {
    const address = addressOf(forms);
    addresses.set(name, address).set(name.replaceAll(' ', '%20'), address);
  }
  let length = 0;
  return source.replace(/(?<=\]\()attachment:((?:[^()\n]|\([^()\n]*\)){1,255}?)(?=\)| ")/g, (found, name) => {
    const address = addresses.get(name) ?? found;
    length += address.length;
    if (length > MAX_ATTACHED_LENGTH) throw unreadable('A cell shows more than 48 MiB of images.');
    return address;
  });
}

/** What JupySQL and ipython-sql take before the SQL: options, a connection, and `variable <<`. */
const MAGIC_ARGUMENT =
  /^[ \t]*(?:(?:--save|-S)[ =](?<saved>\w+)|(?:--(?:with|alias|section)|-[wAs])[ =]\S+|--no-execute|(?<assigned>\w+)[ \t]*(?:=[ \t]*)?<<|[\w+]+:\/\/\S*|\$\S+|\w+@\w+)/;

/** The query of a `%%sql` cell, or of a cell that is one `%sql` line with a query on it. */
function magicQuery(source: string): Pick<CellContent, 'source' | 'name'> | undefined {
  const [, percents, rest = '', body = ''] = /^\s*(%%?)sql(?![^\s])(.*)(?:\n([\s\S]*))?$/.exec(source) ?? [];
  if (!percents) return undefined;
  let line = rest;
  let name: string | undefined;
  for (let match = MAGIC_ARGUMENT.exec(line); match; match = MAGIC_ARGUMENT.exec(line)) {
    name ??= match.groups?.saved ?? match.groups?.assigned;
    line = line.slice(match[0].length);
  }
  line = line.trim();
  if (percents === '%' && (body.trim() !== '' || !/^[a-z]+\s+[^-]/i.test(line))) return undefined;
  return {
    source: line === '' ? body : `${line}\n${body}`.trimEnd(),
    name: cellSettings.shape.name.safeParse(name).data ?? null,
  };
}

export function writeIpynb(name: string, cells: Cell[], parameters: ParameterDefinition[] = []): string {
  const file = {
    cells: cells.map((cell) => {
      const { kind: _kind, ...aether } = settingsOf(cell);
      // Jupyter could not run it, and leaves a raw cell alone.
      if (cell.kind === 'javascript')
        return {
          cell_type: 'raw',
          id: cell.id,
          metadata: { aether: settingsOf(cell) },
          source: linesOf(cell.source),
        };
      const common = { id: cell.id, metadata: Object.keys(aether).length > 0 ? { aether } : {} };
      if (cell.kind === 'markdown') return { cell_type: 'markdown', ...common, source: linesOf(cell.source) };
      const source = linesOf(`%%sql\n${cell.source}`);
      return { cell_type: 'code', ...common, execution_count: null, outputs: [], source };
    }),
    metadata: {
      kernelspec: { display_name: 'Python 3', language: 'python', name: 'python3' },
      title: name,
      ...(parameters.length > 0 && { aether: { parameters } }),
    },
    nbformat: 4,
    nbformat_minor: 5,
  };
  return `${JSON.stringify(file, null, 1)}\n`;
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n)/);
}
