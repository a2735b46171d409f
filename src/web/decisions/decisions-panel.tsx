import { Gavel, Plus } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Decision, Question } from '../../common/operations/decisions.ts';
import { api, useApi } from '../api/index.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { SidePanel, useOpenPanel } from '../shell/index.ts';
import { Button, EmptyState, Loaded } from '../ui/index.ts';
import { openAskDialog } from './ask-dialog.tsx';
import { DecisionItem } from './decision-item.tsx';
import styles from './decisions-panel.module.css';
import { QuestionCard } from './question-card.tsx';
import { scrollToPinned, showRelated } from './related-prose.ts';
import { useFoundBlocks } from './use-blocks.ts';

export function DecisionsPanel(opened: OpenDocument): ReactElement {
  const { id } = opened.resource;
  const questions = useApi(api.questions.list, { id }, { watch: id });
  const decisions = useApi(api.decisions.list, { id }, { watch: id });
  const open = questions.data?.items.filter(({ state }) => state === 'open') ?? [];
  return (
    <SidePanel title="Decisions">
      <Loaded query={decisions}>
        {({ items }) => <Contents opened={opened} questions={open} decisions={items} />}
      </Loaded>
    </SidePanel>
  );
}

interface ContentsProps {
  opened: OpenDocument;
  questions: Question[];
  decisions: Decision[];
}

function Contents({ opened, questions, decisions }: ContentsProps): ReactElement {
  const ask = opened.room.canEdit && (
    <Button icon={Plus} onClick={() => openAskDialog(opened)}>
      Ask a question
    </Button>
  );
  if (questions.length + decisions.length === 0) {
    return (
      <EmptyState
        icon={Gavel}
        title="Nothing decided yet"
        description="Answered questions and accepted comments are recorded here, with who decided and when."
      >
        {ask}
      </EmptyState>
    );
  }
  return (
    <div className={styles.contents}>
      {questions.length > 0 && <h3>Open questions</h3>}
      {questions.map((question) => (
        <QuestionCard key={question.id} question={question} {...opened} />
      ))}
      {decisions.length > 0 && <h3>Decided</h3>}
      {decisions.length > 0 && <DecisionList opened={opened} decisions={decisions} />}
      {ask}
    </div>
  );
}

function DecisionList({ opened, decisions }: Omit<ContentsProps, 'questions'>): ReactElement {
  const { editor } = opened;
  const found = useFoundBlocks(editor, decisions);
  const [pinnedId, setPinnedId] = useState<string>();
  const [, openPanel] = useOpenPanel();
  useEffect(() => {
    showRelated(editor, { pinned: [] });
    return () => showRelated(editor, coversText() ? { hovered: [] } : { hovered: [], pinned: [] });
  }, [editor]);

  function pin(decisionId: string, pinned: string[]): void {
    setPinnedId(pinned.length > 0 ? decisionId : undefined);
    showRelated(editor, { pinned });
    scrollToPinned(editor);
    if (pinned.length > 0 && coversText()) openPanel(undefined);
  }

  const items = decisions.map((decision, index) => (
    <DecisionItem
      key={decision.id}
      {...opened}
      decision={decision}
      found={found[index] ?? []}
      isPinned={pinnedId === decision.id}
      onPin={(blockIds) => pin(decision.id, blockIds)}
    />
  ));
  return (
    <ul className={styles.decisions} aria-label="Decided">
      {items.reverse()}
    </ul>
  );
}

/** On a phone the panel must close for the text to be seen, so the pin outlasts it. */
function coversText(): boolean {
  return matchMedia('(max-width: 720px)').matches;
}
