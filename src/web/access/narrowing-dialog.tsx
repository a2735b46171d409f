import type { ReactElement } from 'react';
import type { ResourceType } from '../../common/access/actions.ts';
import { useMe } from '../api/index.ts';
import { Avatar, Button, Dialog, ErrorCallout, List, ListRow } from '../ui/index.ts';
import { levelOf } from './levels.ts';
import type { Question, SharingEditor } from './use-sharing-change.ts';

interface NarrowingDialogProps {
  type: ResourceType;
  question: Question;
  editor: SharingEditor;
}

export function NarrowingDialog({ type, question, editor }: NarrowingDialogProps): ReactElement {
  const me = useMe();
  const { narrowed, isNew } = question;
  const only = narrowed.length === 1 ? narrowed[0]?.member : undefined;
  const who = only?.id === me.id ? 'You' : (only?.name ?? `${narrowed.length} people`);
  const explanation = isNew
    ? 'The new entry would override the access that they have now, from a group or from what this is inside.'
    : 'Your own access would be narrowed, and you may not be able to get it back yourself.';
  const cancel = (): void => editor.answer('cancel');
  const loading = Boolean(editor.pending);
  const footer = (
    <>
      <Button variant="ghost" onClick={cancel}>
        Cancel
      </Button>
      <Button
        variant={isNew ? 'secondary' : 'danger'}
        disabled={loading}
        onClick={() => editor.answer('narrow')}
      >
        {isNew ? 'Narrow it' : 'Change anyway'}
      </Button>
      {isNew && (
        <Button variant="primary" data-autofocus loading={loading} onClick={() => editor.answer('keep')}>
          Keep their access
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      size="sm"
      title={`${who} would lose some access`}
      description={explanation}
      footer={footer}
      onClose={cancel}
    >
      <List label="Who would lose access">
        {narrowed.map(({ member, before, after }) => (
          <ListRow
            key={member.id}
            leading={<Avatar person={member} size={26} />}
            title={member.name}
            description={`From “${levelOf(type, before)}” to “${levelOf(type, after)}”`}
          />
        ))}
      </List>
      {editor.error && <ErrorCallout error={editor.error} />}
    </Dialog>
  );
}
