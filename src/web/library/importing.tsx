import { useNavigate } from '@tanstack/react-router';
import { type ReactElement, type ReactNode, use } from 'react';
import { AetherError } from '../../common/errors.ts';
import { countOf } from '../../common/words.ts';
import { api, invalidate } from '../api/index.ts';
import { Features, hrefOf, type Importer, type ResourceRef } from '../shell/index.ts';
import { Button, Callout, Dialog, DropZone, explain, openDialog, pickFiles, toast } from '../ui/index.ts';

interface Outcome {
  made: ResourceRef[];
  failed: { name: string; message: string; remedy?: string }[];
}

function takes({ extensions }: Importer, { name }: File): boolean {
  return extensions.some((extension) => name.toLowerCase().endsWith(extension));
}

function importerFor(file: File, importers: Importer[]): Importer {
  const importer = importers.find((each) => takes(each, file));
  if (importer) return importer;
  const known = importers.flatMap(({ extensions }) => extensions);
  throw new AetherError(
    'unsupported_media_type',
    `The Library takes ${new Intl.ListFormat('en').format(known)} files.`,
  );
}

/** One at a time, so that a bad file costs only itself, and Cancel keeps those that are done. */
async function importAll(files: File[], folderId: string, importers: Importer[]): Promise<Outcome> {
  const cancelling = new AbortController();
  const action = { label: 'Cancel', run: () => cancelling.abort() };
  const { made, failed }: Outcome = { made: [], failed: [] };
  const latest = new Map<Importer, ResourceRef>();
  for (const [index, file] of files.entries()) {
    const description = files.length > 1 ? `${index + 1} of ${files.length}` : undefined;
    const dismiss = toast(`Importing ${file.name}`, { tone: 'progress', description, action });
    try {
      const importer = importerFor(file, importers);
      const resource = await importer.importFile(file, {
        folderId,
        signal: cancelling.signal,
        files: files.filter((each) => takes(importer, each)),
        earlier: latest.get(importer),
      });
      if (resource) {
        made.push(resource);
        latest.set(importer, resource);
      }
      void invalidate(api.resources.list);
    } catch (error) {
      if (cancelling.signal.aborted) break;
      failed.push({ name: file.name, ...explain(error) });
    } finally {
      dismiss();
    }
  }
  return { made, failed };
}

function Failures({ made, failed, onClose }: Outcome & { onClose(): void }): ReactElement {
  return (
    <Dialog
      title={`${countOf(failed.length, 'file')} could not be imported`}
      description={made.length > 0 && `${countOf(made.length, 'file')} went into the Library.`}
      footer={<Button onClick={onClose}>Done</Button>}
      onClose={onClose}
    >
      {failed.map(({ name, message, remedy }) => (
        <Callout key={name} tone="warning" title={name}>
          {message} {remedy}
        </Callout>
      ))}
    </Dialog>
  );
}

interface Importing {
  take(files: File[]): Promise<void>;
  pick(): Promise<void>;
}

export function useImporting(folderId: string): Importing {
  const importers = use(Features).flatMap((feature) => feature.importers ?? []);
  const navigate = useNavigate();

  async function take(files: File[]): Promise<void> {
    const startedAt = location.href;
    const { made, failed } = await importAll(files, folderId, importers);
    if (failed.length > 0)
      return openDialog((close) => <Failures made={made} failed={failed} onClose={close} />);
    const [first] = made;
    if (!first) return;
    const isOne = made.length === files.length && made.every(({ id }) => id === first.id);
    if (isOne && location.href === startedAt) await navigate({ to: hrefOf(first) });
    else toast(`Imported ${countOf(made.length, 'file')}`);
  }

  const accept = importers.flatMap(({ extensions }) => extensions);
  return { take, pick: () => pickFiles({ accept, multiple: true }).then(take) };
}

interface ImportZoneProps {
  folderId: string;
  disabled?: boolean;
  children: ReactNode;
}

export function ImportZone({ folderId, ...rest }: ImportZoneProps): ReactElement {
  return <DropZone label="Drop to import" onFiles={useImporting(folderId).take} {...rest} />;
}
