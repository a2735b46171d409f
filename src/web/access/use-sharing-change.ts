import { useState } from 'react';
import type { SharingChange } from '../../common/operations/resources.ts';
import { api, useAction, useMe } from '../api/index.ts';
import { keepingAccess, type Narrowing } from './levels.ts';

/** A change that waits for an answer, because it takes away access that it may not be meant to. */
export interface Question {
  change: SharingChange;
  narrowed: Narrowing[];
  /** Only a new entry can be added while keeping what it would override. */
  isNew: boolean;
}

export interface SharingEditor {
  question: Question | undefined;
  /** The change that is being checked or saved. */
  pending: SharingChange | undefined;
  error: Error | null;
  propose(change: SharingChange, isNew: boolean): void;
  answer(choice: 'keep' | 'narrow' | 'cancel'): void;
}

interface Step {
  change: SharingChange;
  /** Resolves to what must be asked next, if anything. */
  run(): Promise<Question | undefined>;
}

/** Previews each change, and saves it unless there is something to ask first. */
export function useSharingChange(id: string, onSaved: () => void): SharingEditor {
  const me = useMe();
  const [question, setQuestion] = useState<Question>();

  async function save(changes: SharingChange[]): Promise<undefined> {
    await api.sharing.update({ id, changes });
    onSaved();
  }

  async function check(change: SharingChange, isNew: boolean): Promise<Question | undefined> {
    const { narrowed } = await api.sharing.preview({ id, changes: [change] });
    const shutsOutByName = (member: { id: string }): boolean =>
      member.id === change.subjectId && !change.actions?.length;
    const surprising = narrowed.some(
      ({ member }) => member.id === me.id || (isNew && !shutsOutByName(member)),
    );
    return surprising ? { change, narrowed, isNew } : save([change]);
  }

  const step = useAction(({ run }: Step) => run(), {
    invalidates: [api.sharing.get, api.resources.get, api.resources.list],
    inlineError: true,
  });

  const take = (next: Step): void => step.mutate(next, { onSuccess: setQuestion });

  return {
    question,
    pending: step.isPending ? step.variables.change : undefined,
    error: step.error,
    propose: (change, isNew) => take({ change, run: () => check(change, isNew) }),
    answer(choice) {
      if (!question || choice === 'cancel') {
        step.reset();
        return setQuestion(undefined);
      }
      const { change, narrowed } = question;
      take({
        change,
        run: () => save(choice === 'keep' ? keepingAccess(change, narrowed) : [change]),
      });
    },
  };
}
