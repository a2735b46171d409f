import { CircleOff, Ellipsis, Link2, ListPlus, RotateCcw, TextSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Found, type LinkState, linkStateOf } from '../../common/decisions/links.ts';
import type { Decision } from '../../common/operations/decisions.ts';
import { api, useAction } from '../api/index.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { Avatar, Badge, IconButton, Menu, MenuItem, RelativeTime, type Tone, toast } from '../ui/index.ts';
import styles from './decisions-panel.module.css';
import { AnswerText } from './question-card.tsx';
import { showRelated } from './related-prose.ts';
import { selectedBlockIds } from './use-blocks.ts';

const LINK_BADGES: Record<LinkState, { tone: Tone; label: string }> = {
  pending: { tone: 'warning', label: 'Not linked yet' },
  linked: { tone: 'accent', label: 'Linked' },
  empty: { tone: 'neutral', label: 'Changes no text' },
  orphaned: { tone: 'danger', label: 'Its text is gone' },
};

interface DecisionItemProps extends OpenDocument {
  decision: Decision;
  found: Found[];
  isPinned: boolean;
  /** Pins these blocks in the text, and scrolls to them. */
  onPin(blockIds: string[]): void;
  onShowCard(): void;
}

export function DecisionItem(props: DecisionItemProps): ReactElement {
  const { decision, found, isPinned, editor, room, onPin } = props;
  const { source, subject, decidedBy, reopenedBy, reopenedAt } = decision;
  const link = linkStateOf(decision.link === 'pending' ? null : found);
  const blockIds = idsOf(found);
  const hover = (hovered: string[]) => (): void => showRelated(editor, { hovered });
  return (
    <li
      className={styles.decision}
      data-reopened={reopenedBy !== null}
      onPointerEnter={hover(blockIds)}
      onPointerLeave={hover([])}
      onFocus={hover(blockIds)}
      onBlur={hover([])}
    >
      <header>
        {link === 'linked' ? (
          <button type="button" aria-pressed={isPinned} onClick={() => onPin(isPinned ? [] : blockIds)}>
            {source === 'comment' ? <q>{subject}</q> : subject}
          </button>
        ) : (
          <span>{source === 'comment' ? <q>{subject}</q> : subject}</span>
        )}
        {room.canEdit && <DecisionMenu {...props} />}
      </header>
      <AnswerText answer={decision.answer} />
      <footer>
        <Avatar person={decidedBy} size={16} />
        <span>
          {source === 'comment' ? 'Accepted' : 'Decided'} by {decidedBy.name} ·{' '}
          <RelativeTime at={decision.decidedAt} />
        </span>
        {!reopenedBy && <Badge tone={LINK_BADGES[link].tone}>{LINK_BADGES[link].label}</Badge>}
      </footer>
      {reopenedBy && reopenedAt && (
        <p>
          Reopened by {reopenedBy.name} · <RelativeTime at={reopenedAt} />
        </p>
      )}
      {found.some(({ edited }) => edited) && <p>Its text has been edited since it was linked.</p>}
      {decision.blocks
        .filter((_, index) => found[index]?.blockId === null)
        .map(({ id, excerpt }) => (
          <p key={id}>No longer in the text: {excerpt ? <q>{excerpt}</q> : 'a block without words'}</p>
        ))}
    </li>
  );
}

function idsOf(found: Found[]): string[] {
  return found.flatMap(({ blockId }) => blockId ?? []);
}

function DecisionMenu({
  decision,
  found,
  resource,
  room,
  editor,
  onPin,
  onShowCard,
}: DecisionItemProps): ReactElement {
  const invalidates = [api.questions.list, api.decisions.list];
  const link = useAction(
    async (blockIds: string[]) => {
      await room.whenSaved();
      await api.decisions.link({ id: resource.id, decisionId: decision.id, blockIds });
    },
    { invalidates, onSuccess: (_, blockIds) => onPin(blockIds) },
  );
  const reopen = useAction(api.questions.reopen, { invalidates });
  const linkSelection = (kept: string[]) => (): void => {
    const selected = selectedBlockIds(editor);
    if (selected.length > 0) link.mutate([...kept, ...selected]);
    else toast('First select the text that this decision led to.');
  };
  return (
    <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="Decision actions" />}>
      <MenuItem icon={Link2} onSelect={linkSelection([])}>
        Link to the selected text
      </MenuItem>
      {idsOf(found).length > 0 && (
        <MenuItem icon={ListPlus} onSelect={linkSelection(idsOf(found))}>
          Add the selected text
        </MenuItem>
      )}
      <MenuItem icon={CircleOff} onSelect={() => link.mutate([])}>
        It changes no text
      </MenuItem>
      {decision.source === 'question' && (
        <MenuItem icon={TextSearch} onSelect={onShowCard}>
          Show the question
        </MenuItem>
      )}
      {decision.source === 'question' && !decision.reopenedBy && (
        <MenuItem
          icon={RotateCcw}
          onSelect={() => reopen.mutate({ id: resource.id, questionId: decision.sourceId })}
        >
          Reopen
        </MenuItem>
      )}
    </Menu>
  );
}
