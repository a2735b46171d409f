// What makes a question one that can be answered, and an answer one that fits it. Pure.
import { type Answer, type Choosable, isBlank } from '../../common/decisions/answers.ts';
import type { QuestionKind } from '../../common/decisions/limits.ts';
import { AetherError } from '../../common/errors.ts';
import type { Question } from '../../common/operations/decisions.ts';

type Option = Question['options'][number];

export function settleOptions(
  given: (string | Option)[],
  kind: QuestionKind = given.length > 0 ? 'single' : 'text',
): Pick<Question, 'kind' | 'options'> {
  const options = given.map((each) => (typeof each === 'string' ? { label: each, description: '' } : each));
  if (kind === 'text' && options.length > 0) throw invalid('A free-text question has no options.');
  if (kind !== 'text' && options.length < 2) throw invalid('A choice needs at least two options.');
  const repeated = options.find(
    ({ label }) => options.filter((other) => isSame(other.label, label)).length > 1,
  );
  if (repeated) throw invalid(`Two options are called “${repeated.label}”.`);
  return { kind, options };
}

/** The labels as the question spells and orders them. */
export function settleChoices({ kind, options }: Choosable, given: string[]): string[] {
  const labels = options.map(({ label }) => label);
  const unknown = given.find((choice) => !labels.some((label) => isSame(label, choice)));
  if (unknown !== undefined) {
    throw invalid(
      `The question has no option “${unknown}”.`,
      `${labels.length > 0 ? `Choose from: ${labels.join(', ')}. ` : ''}Give any other answer as text.`,
    );
  }
  const choices = labels.filter((label) => given.some((choice) => isSame(label, choice)));
  if (kind === 'single' && choices.length > 1) throw invalid('This question takes one choice.');
  return choices;
}

export function settleAnswer(question: Choosable, { choices = [], text = '' }: Partial<Answer>): Answer {
  const answer = { choices: settleChoices(question, choices), text: text.trim() };
  if (isBlank(answer)) throw invalid('The answer is empty.', 'Choose an option or write an answer first.');
  return answer;
}

function isSame(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

function invalid(message: string, remedy?: string): AetherError {
  return new AetherError('invalid_input', message, { remedy });
}
