import type { ReactElement } from 'react';
import type { Resource } from '../../../common/operations/resources.ts';
import { api, useAction } from '../../api/index.ts';
import { FormDialog, openDialog } from '../../ui/index.ts';
import { PlaceFields, usePlace } from './place-fields.tsx';

/** Asks for a file, and makes a document of it in the folder. */
export function openFromWorkspace(folderId: string): Promise<Resource | undefined> {
  return new Promise((resolve) => {
    openDialog((close) => {
      const finish = (document?: Resource): void => {
        close();
        resolve(document);
      };
      return <OpenDialog folderId={folderId} onDone={finish} />;
    });
  });
}

function OpenDialog({
  folderId,
  onDone,
}: {
  folderId: string;
  onDone(document?: Resource): void;
}): ReactElement {
  const [place, setPlace] = usePlace();
  const opening = useAction(api.documents.open, {
    inlineError: true,
    onSuccess: (document) => onDone(document),
  });
  return (
    <FormDialog
      title="Open a file from a workspace"
      description="It becomes a document that you can write together, and commit back."
      submitLabel="Open"
      disabled={!place.path}
      onSubmit={() => opening.mutate({ ...place, branch: place.branch || undefined, folderId })}
      pending={opening.isPending}
      error={opening.error}
      onClose={() => onDone()}
    >
      <PlaceFields place={place} onChange={setPlace} />
    </FormDialog>
  );
}
