import { Link2 } from 'lucide-react';
import { lazy, type ReactElement, Suspense, useState } from 'react';
import { PRESETS } from '../../common/access/actions.ts';
import { hasCode } from '../../common/errors.ts';
import { isLinkable } from '../../common/links/paths.ts';
import type { Person } from '../../common/operations/fields.ts';
import type { Resource, SharingState } from '../../common/operations/resources.ts';
import { api, useApi, useMe } from '../api/index.ts';
import { Button, Callout, copyText, Dialog, ErrorCallout, Loaded, toast, toastError } from '../ui/index.ts';
import { AddEntry } from './add-entry.tsx';
import { ChatSharing } from './chat-sharing.tsx';
import { opensHome } from './levels.ts';
import { NarrowingDialog } from './narrowing-dialog.tsx';
import styles from './share-dialog.module.css';
import { Entries, People } from './share-lists.tsx';
import { type DescribedSubject, memberSubject } from './subjects.ts';
import { type SharingEditor, useSharingChange } from './use-sharing-change.ts';

const PublicLinks = lazy(async () => ({ default: (await import('../links/public-links.tsx')).PublicLinks }));

interface ShareDialogProps {
  resource: Resource;
  link: string;
  /** Someone to fill in, such as the person who asked for access. */
  person?: Person;
  onClose(): void;
}

export function copyLink(link: string): void {
  copyText(link).then(() => toast('Link copied'), toastError);
}

export function ShareDialog({ resource, link, person, onClose }: ShareDialogProps): ReactElement {
  const { id, type } = resource;
  const sharing = useApi(api.sharing.get, { id }, { watch: id });
  const [chosen, setChosen] = useState<DescribedSubject | undefined>(person && memberSubject(person));
  const editor = useSharingChange(id, () => setChosen(undefined));
  const current = useApi(api.resources.get, { id }, { watch: id });
  const lostShare = hasCode(current.error, 'not_found') || current.data?.actions.includes('share') === false;
  const footer = (
    <>
      <Button variant="ghost" icon={Link2} className={styles.copy} onClick={() => copyLink(link)}>
        Copy link
      </Button>
      <Button onClick={onClose}>Done</Button>
    </>
  );
  return (
    <Dialog title={`Share “${resource.name}”`} onClose={onClose} footer={footer}>
      {lostShare ? (
        <Callout>You can no longer change who has access to this {type}.</Callout>
      ) : (
        <div className={styles.content}>
          <AddEntry
            key={chosen?.id}
            resource={resource}
            entries={sharing.data?.entries}
            chosen={chosen}
            onChoose={setChosen}
            editor={editor}
          />
          {editor.error && !editor.question && <ErrorCallout error={editor.error} />}
          <Loaded query={sharing}>
            {(state) => <Access resource={resource} state={state} editor={editor} />}
          </Loaded>
          <Suspense>{isLinkable(type) && <PublicLinks resource={resource} />}</Suspense>
        </div>
      )}
      {editor.question && <NarrowingDialog type={type} question={editor.question} editor={editor} />}
    </Dialog>
  );
}

function Access(props: { resource: Resource; state: SharingState; editor: SharingEditor }): ReactElement {
  const { resource, state, editor } = props;
  const whose = resource.owner.id === useMe().id ? 'your' : `${resource.owner.name}’s`;
  return (
    <>
      {PRESETS[resource.type].some(({ actions }) => opensHome(actions)) && opensHome(resource.actions) && (
        <Callout tone="warning">
          Whoever can steer this {resource.type} types in its terminal, and so can read {whose} home, with any
          keys and sign-ins kept there.
        </Callout>
      )}
      {resource.type === 'chat' && <ChatSharing id={resource.id} />}
      {state.entries.length > 0 && (
        <section>
          <h3>Shared with</h3>
          <Entries resource={resource} entries={state.entries} editor={editor} />
        </section>
      )}
      <section>
        <h3>Who ends up with access</h3>
        <People type={resource.type} people={state.people} />
      </section>
    </>
  );
}
