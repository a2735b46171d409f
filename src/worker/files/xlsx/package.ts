// An xlsx file is a zip of XML parts. Each is unpacked and parsed as a stream.
import { promisify } from 'node:util';
import { SaxesParser } from 'saxes';
import yauzl from 'yauzl';
import { AetherError, messageOf } from '../../../common/errors.ts';
import { unreadable } from '../../csv/records.ts';

const MAX_PARTS = 20_000;
/** Sheets pack to a tenth or a thirtieth. A part that packs much better was made to swamp its reader. */
const MAX_PACKING = 200;
const HARMLESS_BYTES = 16 * 1024 ** 2;
const MAX_ELEMENT_CHARACTERS = 16 * 1024 ** 2;
const MAX_DEPTH = 100;
const AS_CSV = 'Save the sheet as CSV.';

export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace prefix. */
export interface XmlVisitor {
  open?(name: string, attributes: Attributes): void;
  /** `text` is what stands between the last tag and this closing one. */
  close?(name: string, text: string): void;
}

export function damaged(cause: string): AetherError {
  return unreadable(`The workbook is damaged (${cause}).`, 'Check that it was saved or downloaded whole.');
}

export function tooLarge(what: string): AetherError {
  return unreadable(`The workbook ${what}.`, AS_CSV);
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export class Package {
  private constructor(
    private readonly zip: yauzl.ZipFile,
    private readonly parts: Map<string, yauzl.Entry>,
    private readonly signal: AbortSignal,
  ) {}

  static open(path: string, signal: AbortSignal): Promise<Package> {
    return new Promise((resolve, reject) => {
      yauzl.open(path, { autoClose: false, lazyEntries: true }, (error, zip) => {
        if (error) return reject(damaged(error.message.split('.', 1).join()));
        const parts = new Map<string, yauzl.Entry>();
        const fail = (cause: string): void => {
          zip.close();
          reject(damaged(cause));
        };
        zip.on('error', ({ message }: Error) => fail(message));
        zip.on('end', () => resolve(new Package(zip, parts, signal)));
        zip.on('entry', (entry: yauzl.Entry) => {
          parts.set(entry.fileName.toLowerCase(), entry);
          zip.readEntry();
        });
        if (zip.entryCount > MAX_PARTS) fail(`it has ${zip.entryCount} parts`);
        else zip.readEntry();
      });
    });
  }

  has(name: string): boolean {
    return this.parts.has(name.toLowerCase());
  }

  /** The size that a part states can be trusted: its stream fails on passing it. */
  async read(name: string, maxBytes: number, visitor: XmlVisitor): Promise<void> {
    const entry = this.parts.get(name.toLowerCase());
    if (!entry) throw damaged(`${name} is missing`);
    const { uncompressedSize: size, compressedSize } = entry;
    if (size > maxBytes || size > Math.max(HARMLESS_BYTES, compressedSize * MAX_PACKING))
      throw tooLarge(
        `has a part that unpacks to ${Math.round(size / 1024 ** 2)} MiB, more than such a file can hold`,
      );
    try {
      const bytes = await promisify<yauzl.Entry, NodeJS.ReadableStream>(
        this.zip.openReadStream.bind(this.zip),
      )(entry);
      await this.parse(bytes, visitor);
    } catch (error) {
      throw error instanceof AetherError || this.signal.aborted
        ? error
        : damaged(`${name}: ${messageOf(error)}`);
    }
  }

  private async parse(bytes: NodeJS.ReadableStream, visitor: XmlVisitor): Promise<void> {
    const parser = new SaxesParser({ position: false, xmlns: false } as const);
    let text = '';
    let depth = 0;
    let sinceTag = 0;
    const addText = (more: string): void => {
      text += more;
    };
    parser.on('text', addText);
    parser.on('cdata', addText);
    parser.on('opentag', ({ name, attributes }) => {
      if (++depth > MAX_DEPTH) throw damaged('its XML is nested too deeply');
      text = '';
      sinceTag = 0;
      visitor.open?.(localName(name), attributes);
    });
    parser.on('closetag', ({ name }) => {
      depth -= 1;
      visitor.close?.(localName(name), text);
    });
    const decoder = new TextDecoder('utf-8', { fatal: true });
    for await (const chunk of bytes) {
      this.signal.throwIfAborted();
      sinceTag += chunk.length;
      if (sinceTag > MAX_ELEMENT_CHARACTERS) throw damaged('a value is longer than 16 MB');
      parser.write(decoder.decode(chunk as Buffer, { stream: true }));
    }
    parser.close();
  }

  close(): void {
    this.zip.close();
  }
}
