import { Gavel, Plus } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Decision, Question } from '../../common/operations/decisions.ts';
import { api, useApi } from '../api/index.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { openTabsAround } from '../documents/editor/reveal.ts';
import { SidePanel, useOpenPanel } from '../shell/index.ts';
import { Button, EmptyState, Loaded, toast } from '../ui/index.ts';
import { openAskDialog } from './ask-dialog.tsx';
import { DecisionItem } from './decision-item.tsx';
import styles from './decisions-panel.module.css';
import { QuestionCard } from './question-card.tsx';
import { scrollToPinned, showRelated } from './related-prose.ts';
import { findCard, useFoundBlocks } from './use-blocks.ts';

export function DecisionsPanel(opened: OpenDocument): ReactElement {
  const { id } = opened.resource;
  const questions = useApi(api.questions.list, { id }, { watch: id });
  const decisions = useApi(api.decisions.list, { id }, { watch: id });
  return (
    <SidePanel title="Decisions">
      <Loaded query={decisions}>
        {({ items }) => (
          <Contents opened={opened} questions={questions.data?.items ?? []} decisions={items} />
        )}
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
  const pinning = usePinning(opened.editor);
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
  const section = (state: Question['state'], title: string): ReactElement => {
    const cards = questions
      .filter((question) => question.state === state)
      .map((question) => (
        <QuestionCard
          key={question.id}
          {...opened}
          question={question}
          onShow={() => pinning.showCard(question.id)}
        />
      ));
    return (
      <>
        {cards.length > 0 && <h3>{title}</h3>}
        {cards}
      </>
    );
  };
  return (
    <div className={styles.contents}>
      {section('open', 'Open questions')}
      {decisions.length > 0 && <h3>Decided</h3>}
      {decisions.length > 0 && <DecisionList opened={opened} decisions={decisions} pinning={pinning} />}
      {section('withdrawn', 'Withdrawn')}
      {ask}
    </div>
  );
}

interface Pinning {
  /** The decision whose blocks are pinned. */
  pinnedId: string | undefined;
  pin(decisionId: string | undefined, blockIds: string[]): void;
  showCard(questionId: string): void;
}

function usePinning(editor: OpenDocument['editor']): Pinning {
  const [pinnedId, setPinnedId] = useState<string>();
  const [, openPanel] = useOpenPanel();
  useEffect(() => {
    showRelated(editor, { pinned: [] });
    return () => showRelated(editor, coversText() ? { hovered: [] } : { hovered: [], pinned: [] });
  }, [editor]);

  function pin(decisionId: string | undefined, pinned: string[]): void {
    setPinnedId(pinned.length > 0 ? decisionId : undefined);
    showRelated(editor, { pinned });
    scrollToPinned(editor);
    if (pinned.length > 0 && coversText()) openPanel(undefined);
  }

  function showCard(questionId: string): void {
    const card = findCard(editor, questionId);
    if (!card) return void toast('Its card has been deleted from the text.');
    openTabsAround(card.dom);
    pin(undefined, [card.blockId]);
  }

  return { pinnedId, pin, showCard };
}

function DecisionList({
  opened,
  decisions,
  pinning,
}: Omit<ContentsProps, 'questions'> & { pinning: Pinning }): ReactElement {
  const { pinnedId, pin, showCard } = pinning;
  const found = useFoundBlocks(opened.editor, decisions);
  const items = decisions.map((decision, index) => (
    <DecisionItem
      key={decision.id}
      {...opened}
      decision={decision}
      found={found[index] ?? []}
      isPinned={pinnedId === decision.id}
      onPin={(blockIds) => pin(decision.id, blockIds)}
      onShowCard={() => showCard(decision.sourceId)}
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
