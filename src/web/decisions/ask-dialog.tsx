import { type ReactElement, useState } from 'react';
import { MAX_ANSWER_LENGTH, MAX_PROMPT_LENGTH, type QuestionKind } from '../../common/decisions/limits.ts';
import { api, useAction } from '../api/index.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { placeAtCaret } from '../documents/card-place.ts';
import { Field, FormDialog, Input, openDialog, SegmentedControl, Textarea } from '../ui/index.ts';

const KINDS = [
  { value: 'single', label: 'One choice' },
  { value: 'multiple', label: 'Several choices' },
  { value: 'text', label: 'Free text' },
] as const;

export function openAskDialog(opened: OpenDocument): void {
  openDialog((close) => <AskDialog opened={opened} onClose={close} />);
}

function AskDialog({ opened, onClose }: { opened: OpenDocument; onClose(): void }): ReactElement {
  const [prompt, setPrompt] = useState('');
  const [kind, setKind] = useState<QuestionKind>('single');
  const [lines, setLines] = useState('');
  const [context, setContext] = useState('');
  const options = kind === 'text' ? [] : lines.split('\n').filter((line) => line.trim() !== '');
  const ask = useAction(
    async () =>
      api.questions.ask({
        id: opened.resource.id,
        prompt,
        kind,
        options,
        context,
        ...(await placeAtCaret(opened)),
      }),
    { invalidates: [api.questions.list], inlineError: true, onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Ask a question"
      description="The team drafts the answer together. Once submitted it is a decision, which no edit can change."
      submitLabel="Ask"
      disabled={prompt.trim() === ''}
      pending={ask.isPending}
      error={ask.error}
      onSubmit={() => ask.mutate()}
      onClose={onClose}
    >
      <Field label="Question">
        <Input
          data-autofocus
          maxLength={MAX_PROMPT_LENGTH}
          value={prompt}
          onChange={({ target }) => setPrompt(target.value)}
        />
      </Field>
      <SegmentedControl<QuestionKind> label="Answer with" options={KINDS} value={kind} onChange={setKind} />
      {kind !== 'text' && (
        <Field label="Options" hint="One on each line.">
          <Textarea rows={4} value={lines} onChange={({ target }) => setLines(target.value)} />
        </Field>
      )}
      <Field label="Background" hint="Optional: what someone must know to answer.">
        <Textarea
          rows={2}
          maxLength={MAX_ANSWER_LENGTH}
          value={context}
          onChange={({ target }) => setContext(target.value)}
        />
      </Field>
    </FormDialog>
  );
}
