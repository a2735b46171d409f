import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { AetherError } from '../../common/errors.ts';
import type { CellContent } from '../../common/notebooks/cell.ts';
import { readContent } from '../../common/notebooks/content.ts';
import { MAX_SOURCE_LENGTH } from '../../common/notebooks/limits.ts';
import { withPlainLineEnds } from '../../common/notebooks/model.ts';
import { freeName } from '../../common/notebooks/names.ts';
import { name as resourceName } from '../../common/operations/fields.ts';
import { notebookOperations } from '../../common/operations/notebooks.ts';
import { isSqlFile } from '../../common/results/file-types.ts';
import { mayCreateIn } from '../access/index.ts';
import { stageImages } from '../attachments/index.ts';
import { type Handler, implement, may } from '../platform/index.ts';
import { createNotebook, maySeeConnector } from './cells.ts';
import { checkCellCount, type Imported, unreadable } from './formats/imported.ts';
import { readIpynb, writeIpynb } from './formats/ipynb.ts';
import { withImagesEmbedded, withImagesExtracted } from './images.ts';
import type { NotebookParts } from './parts.ts';

const { notebooks } = notebookOperations;

const markdown = (): Promise<typeof import('./formats/markdown.ts')> => import('./formats/markdown.ts');

export function fileHandlers(parts: NotebookParts): Handler[] {
  const { platform, resources, rooms, attachments } = parts;
  return [
    implement(notebooks.import, {
      effect: 'write',
      needs: (input, caller) => [mayCreateIn(input, caller), maySeeConnector(input)],
      async run(call) {
        const { filename, folderId, connectorId } = call.input;
        const images = new Map<string, Buffer>();
        const file = await readFile(await buffer(call.upload), filename, images);
        const stem = filename.replace(/(?<=.)\.(ipynb|md|markdown|sql)$/i, '');
        const name = call.input.name ?? resourceName.safeParse(file.name).data ?? stem;
        const cells = withFreeNames(file.cells).map((cell) => ({ connectorId, ...cell }));
        const { parameters, notes } = file;
        const staged = await stageImages(attachments, images);
        const notebook = await createNotebook(parts, call, { name, folderId, cells, parameters }, (tx, id) =>
          attachments.attach(tx, id, staged),
        );
        return { ...notebook, notes };
      },
    }),
    implement(notebooks.export, {
      effect: 'read',
      needs: ({ id }) => may('view', 'notebook', id),
      async run({ input: { id, format, images }, caller }) {
        const { name } = await resources.get(platform.store.db, caller, id);
        const { cells: stored, parameters } = await rooms.read(id, readContent);
        const cells = images ? await withImagesEmbedded(attachments, id, stored) : stored;
        const filename = `${name}.${format}`;
        if (format === 'ipynb')
          return {
            filename,
            contentType: 'application/x-ipynb+json',
            body: writeIpynb(name, cells, parameters),
          };
        return {
          filename,
          contentType: 'text/markdown; charset=utf-8',
          body: (await markdown()).writeMarkdown(name, cells, parameters),
        };
      },
    }),
  ];
}

/** The images that the file carries are added to `images`. */
async function readFile(bytes: Buffer, filename: string, images: Map<string, Buffer>): Promise<Imported> {
  const text = decode(bytes);
  if (text.trim() === '') throw unreadable('The file is empty.');
  const file = await readText(text, filename);
  checkCellCount(file.cells.length);
  file.cells = withImagesExtracted(file.cells, images);
  const long = file.cells.findIndex(({ source = '' }) => source.length > MAX_SOURCE_LENGTH);
  if (long >= 0) {
    throw new AetherError(
      'too_large',
      `Cell ${long + 1} has more than ${MAX_SOURCE_LENGTH.toLocaleString('en')} characters.`,
    );
  }
  return file;
}

async function readText(text: string, filename: string): Promise<Imported> {
  if (isSqlFile(filename))
    return { cells: [{ kind: 'sql', source: withPlainLineEnds(text).trimEnd() }], notes: [] };
  const isJupyter =
    /\.ipynb$/i.test(filename) || (!/\.(md|markdown)$/i.test(filename) && /^\s*\{/.test(text));
  return isJupyter ? readIpynb(text) : (await markdown()).readMarkdown(text);
}

function decode(bytes: Buffer): string {
  if (!isUtf8(bytes) || bytes.includes(0)) throw unreadable('The file is not UTF-8 text.');
  return new TextDecoder().decode(bytes);
}

/** In Jupyter a name can be given again and again. Here it belongs to one cell. */
function withFreeNames(cells: Partial<CellContent>[]): Partial<CellContent>[] {
  const taken = new Set<string>();
  return cells.map((cell) => {
    if (!cell.name) return cell;
    const name = freeName(cell.name, taken);
    taken.add(name.toLowerCase());
    return { ...cell, name };
  });
}
