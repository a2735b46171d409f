import type { QuestionKind } from './limits.ts';

export interface Answer {
  /** Labels of options, in the question's order. */
  choices: string[];
  text: string;
}

export interface Choosable {
  id: string;
  kind: QuestionKind;
  options: { label: string }[];
}

export function isBlank({ choices, text }: Answer): boolean {
  return choices.length === 0 && text.trim() === '';
}

export function summaryOf({ choices, text }: Answer): string {
  return [choices.join(', '), text].filter((part) => part !== '').join(': ');
}
