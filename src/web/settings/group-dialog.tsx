import { Mail, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { memberSubject, SubjectPicker } from '../access/index.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import { Avatar, Button, Dialog, Field, IconButton, Input, List, ListRow, Muted } from '../ui/index.ts';
import styles from './settings.module.css';

export function GroupDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const isAdmin = useMe().role === 'admin';
  const group = useApi(api.groups.list, {}).data?.items.find((candidate) => candidate.id === id);
  const members = useApi(api.members.list, {}).data?.items ?? [];
  const add = useAction(api.groups.addMember);
  const remove = useAction(api.groups.removeMember);
  const unstage = useAction(api.groups.unstage);
  const { memberIds = [], syncedIds = [], stagedEmails = [] } = group ?? {};
  const inside = new Set(memberIds);
  const outside = members.filter((member) => !inside.has(member.id)).map(memberSubject);
  const removing = (name: string, onClick: () => void): ReactElement | false =>
    isAdmin && <IconButton icon={X} label={`Remove ${name}`} onClick={onClick} />;
  return (
    <Dialog title={group?.name ?? 'Group'} onClose={onClose} footer={<Button onClick={onClose}>Done</Button>}>
      <div className={styles.groupMembers}>
        {isAdmin && (
          <SubjectPicker
            label="Add a member"
            options={outside}
            onPick={(member) => add.mutate({ id, memberId: member.id })}
          />
        )}
        {inside.size + stagedEmails.length === 0 && <Muted>Nobody is in this group yet.</Muted>}
        <List label="Group members">
          {members
            .filter((member) => inside.has(member.id))
            .map((member) => (
              <ListRow
                key={member.id}
                leading={<Avatar person={member} size={26} />}
                title={member.name}
                description={
                  member.email + (syncedIds.includes(member.id) ? ' · added by single sign-on' : '')
                }
                trailing={removing(member.name, () => remove.mutate({ id, memberId: member.id }))}
              />
            ))}
          {stagedEmails.map((email) => (
            <ListRow
              key={email}
              leading={<Mail width={26} height={16} />}
              title={email}
              description="Added on joining"
              trailing={removing(email, () => unstage.mutate({ id, email }))}
            />
          ))}
        </List>
      </div>
      {isAdmin && <Staging id={id} />}
    </Dialog>
  );
}

function Staging({ id }: { id: string }): ReactElement {
  const [text, setText] = useState('');
  const stage = useAction(api.groups.stage, { onSuccess: () => setText('') });
  const emails = text.split(/[\s,;]+/).filter(Boolean);
  return (
    <form
      className={styles.inlineForm}
      onSubmit={(event) => {
        event.preventDefault();
        stage.mutate({ id, emails });
      }}
    >
      <Field label="Addresses of people who have yet to join">
        <Input value={text} inputMode="email" onChange={(event) => setText(event.target.value)} />
      </Field>
      <Button type="submit" disabled={emails.length === 0} loading={stage.isPending}>
        Add
      </Button>
    </form>
  );
}
