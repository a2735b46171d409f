import type { FileNote, FileSettings } from '../../common/results/file-settings.ts';
import type { ChosenType } from '../../common/results/file-types.ts';
import { shortened } from '../../common/words.ts';
import { DateReading } from './dates.ts';
import { type DecimalMark, MachineNumberReading, NumberReading } from './numbers.ts';
import type { ColumnProfile } from './profile.ts';
import type { Reading } from './reading.ts';
import type { Unit } from './records.ts';

/** Also a number, where points group the thousands. */
const IP_ADDRESS = /^\d{1,3}(\.[0-2]\d\d){3}$/;

/** How a column is read; as text if there is no reading. */
export interface Choice {
  reading?: Reading;
  notes: FileNote[];
  /** Why there is no reading, if the values nearly had one. */
  doubt?: { reason: string; setting?: FileNote['setting'] };
}

export interface FileEvidence {
  settings: FileSettings;
  /** None for a file that is not delimited text. */
  separator?: string;
  unit: Unit;
  /** The decimal mark of the columns that leave no doubt, if they agree. */
  mark: DecimalMark | undefined;
}

export function provenMark(profiles: ColumnProfile[]): DecimalMark | undefined {
  const marks = new Set(
    profiles.flatMap(({ readings: [only, rival] }) =>
      only instanceof NumberReading && !(only instanceof MachineNumberReading) && !rival && only.telling
        ? [only.mark]
        : [],
    ),
  );
  return marks.size === 1 ? [...marks][0] : undefined;
}

export function chosenFor(column: string, { types = {} }: FileSettings): ChosenType | undefined {
  return Object.hasOwn(types, column) ? types[column] : undefined;
}

export function shown(text: string): string {
  return JSON.stringify(shortened(text, 40));
}

export function keptAsText(column: string, reason: string, setting?: FileNote['setting']): Choice {
  const message = `Column ${shown(column)} is kept as text: ${reason}`;
  return { notes: [{ column, setting, message }], doubt: { reason, setting } };
}

/** Where a type was chosen, only how its values are spelled is left to find. */
export function chooseReading(column: string, profile: ColumnProfile, file: FileEvidence): Choice {
  const { readings, valueCount, noValueWord } = profile;
  const odd = profile.oddValue();
  if (odd) {
    const fault = /^0\d+$/.test(odd.text)
      ? 'whose leading zero a number would lose'
      : 'which cannot be read like its other values';
    return keptAsText(column, `${file.unit} ${odd.line} has ${shown(odd.text)}, ${fault}.`);
  }
  const [first, rival] = readings;
  if (!first || valueCount === 0) return { notes: [] };

  let choice: Choice = { reading: first, notes: [] };
  if (first instanceof NumberReading) choice = chooseNumber(column, first, rival, file);
  if (first instanceof DateReading) choice = chooseDate(column, first, rival, file);
  if (!choice.reading) return choice;
  if (!chosenFor(column, file.settings) && !choice.reading.type()) {
    const reason =
      first instanceof DateReading
        ? 'some of its times have a time zone and some have none.'
        : 'no numeric type is sure to keep all of its values.';
    return keptAsText(column, reason);
  }
  if (noValueWord)
    choice.notes.push({
      column,
      message: `In column ${shown(column)}, ${shown(noValueWord)} is read as no value.`,
    });
  return choice;
}

function chooseNumber(
  column: string,
  first: NumberReading,
  rival: Reading | undefined,
  file: FileEvidence,
): Choice {
  let reading = first;
  const commaSeparated = file.separator === ',' || file.separator === '';
  if (rival instanceof NumberReading && first.telling) {
    // Whoever separates fields with commas writes 1.234 for one and a bit.
    const mark = file.mark ?? (commaSeparated && !first.telling.includes(',') ? '.' : undefined);
    if (!mark) {
      const both = `${first.read(first.telling)} or ${rival.read(first.telling)}`;
      return keptAsText(
        column,
        `${shown(first.telling)} could be ${both}. Set the decimal mark to "." or "," to choose.`,
        'decimal',
      );
    }
    if (mark === rival.mark) reading = rival;
  }
  const notes: FileNote[] = [];
  if (reading.currency)
    notes.push({
      column,
      message: `Column ${shown(column)} is read as numbers, without its ${reading.currency} sign.`,
    });
  if (reading.percent) {
    const message = `In column ${shown(column)}, ${shown(reading.percent)} is read as ${reading.read(reading.percent)}.`;
    notes.push({ column, message });
  }
  const address = reading.telling?.match(IP_ADDRESS)?.[0];
  const mayBeCode =
    reading instanceof MachineNumberReading
      ? undefined
      : (reading.bareExponent ?? reading.unevenValue() ?? address);
  if (mayBeCode && !chosenFor(column, file.settings)) {
    const message = `In column ${shown(column)}, ${shown(mayBeCode)} is read as the number ${Number(reading.read(mayBeCode))}. If these are codes or versions, set the column's type to text.`;
    notes.push({ column, setting: 'types', message });
  }
  if (reading.mark === ',' && reading.telling && commaSeparated && !file.settings.decimal) {
    const message = `In column ${shown(column)}, ${shown(reading.telling)} is read as ${reading.read(reading.telling)}.`;
    notes.push({ column, setting: 'decimal', message });
  }
  return { reading, notes };
}

function chooseDate(
  column: string,
  first: DateReading,
  rival: Reading | undefined,
  file: FileEvidence,
): Choice {
  if (rival && first.telling && !first.isDotted) {
    const both = `${first.read(first.telling)} (day first) or ${rival.read(first.telling)} (month first)`;
    return keptAsText(
      column,
      `${shown(first.telling)} could be ${both}. Set the date order to dmy or mdy to choose.`,
      'dateOrder',
    );
  }
  if (first.shortYear && !file.settings.dateOrder) {
    const remedy = 'Set the date order to read two-digit years as 1969 to 2068.';
    return keptAsText(column, `${shown(first.shortYear)} does not say its century. ${remedy}`, 'dateOrder');
  }
  return { reading: first, notes: [] };
}
