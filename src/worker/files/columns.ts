import type { FileNote, FileSettings } from '../../common/results/file-settings.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { chooseReading, chosenFor, provenMark, shown } from '../csv/column-types.ts';
import { DateReading } from '../csv/dates.ts';
import { MachineNumberReading, NumberReading } from '../csv/numbers.ts';
import { ColumnProfile, readingsFor } from '../csv/profile.ts';
import type { Reading } from '../csv/reading.ts';
import { type Unit, unreadable } from '../csv/records.ts';
import { Fit, misfit, narrowed } from './chosen-types.ts';

export interface PlannedColumn {
  /** Its position in the file's rows. */
  index: number;
  name: string;
  profile: ColumnProfile;
  chosen?: Fit;
  /** None for text. */
  reading?: Reading;
}

/** Names a file's columns, looks at their values as text, and settles how each is read. */
export class FileColumns {
  private readonly written: Set<string | undefined>;
  private readonly taken = new Set<string>();
  private readonly notes: FileNote[] = [];

  /** A name that is made up stays clear of `headings`. */
  constructor(
    private readonly settings: FileSettings,
    private readonly unit: Unit,
    headings: (string | undefined)[] = [],
  ) {
    this.written = new Set(headings.map((heading) => heading?.toLowerCase()));
  }

  /** With `isMachine`, the column's numbers are as a program writes them, whatever the decimal mark of its text. */
  add(index: number, heading: string | undefined, isMachine = false): PlannedColumn {
    const name = this.freeName(heading, index);
    const type = chosenFor(name, this.settings);
    return { index, name, profile: this.profileFor(name, isMachine), chosen: type && new Fit(type) };
  }

  profileFor(name: string, isMachine: boolean): ColumnProfile {
    const open = readingsFor(this.settings);
    const readings = isMachine
      ? [new MachineNumberReading(), ...open.filter((reading) => !(reading instanceof NumberReading))]
      : open;
    const type = chosenFor(name, this.settings);
    return new ColumnProfile(type ? narrowed(readings, type) : readings);
  }

  private freeName(heading: string | undefined, index: number): string {
    const { taken, written } = this;
    const wanted = heading || `column_${index + 1}`;
    const isTaken = (name: string): boolean =>
      taken.has(name.toLowerCase()) || (name !== heading && written.has(name.toLowerCase()));
    let name = wanted;
    for (let copy = 2; isTaken(name); copy += 1) name = `${wanted}_${copy}`;
    taken.add(name.toLowerCase());
    if (name !== wanted)
      this.notes.push({ column: name, message: `A second column named "${wanted}" is called "${name}".` });
    return name;
  }

  see({ name, profile, chosen }: PlannedColumn, field: string, place: number): void {
    profile.add(field, place);
    if (chosen && profile.spoiler) throw misfit(name, chosen.type, this.unit, place, field);
  }

  /** Gives each column its reading, once all values have been seen. */
  settle(plan: PlannedColumn[], separator?: string): FileNote[] {
    const { settings, unit, notes } = this;
    const evidence = { settings, unit, separator, mark: provenMark(plan.map(({ profile }) => profile)) };
    for (const column of plan) {
      const { name, profile, chosen } = column;
      const { reading, doubt, notes: own } = chooseReading(name, profile, evidence);
      if (chosen && doubt) {
        const message = `Column ${shown(name)} cannot be read as ${chosen.type}: ${doubt.reason}`;
        throw unreadable(message, 'Then choose the type again.', doubt.setting);
      }
      column.reading = reading ?? (chosen && profile.readings[0]);
      notes.push(...own);
    }
    for (const name of Object.keys(settings.types ?? {})) {
      if (plan.some((column) => column.name === name)) continue;
      notes.push({
        setting: 'types',
        message: `A type is set for ${shown(name)}, but there is no such column.`,
      });
    }
    return notes;
  }
}

export function storedColumn({ name, reading, chosen }: PlannedColumn): StoredColumn {
  const { kind, storage } = chosen?.columnType() ?? reading?.type() ?? { kind: 'text', storage: 'VARCHAR' };
  return { name, type: storage, kind, storage };
}

/** The decimal mark and date order that the columns turned out to have. */
export function spellingOf(plan: PlannedColumn[]): Pick<FileSettings, 'decimal' | 'dateOrder'> {
  const telling = plan.flatMap(({ reading }) => (reading?.telling ? [reading] : []));
  return {
    decimal: telling.find((reading) => reading instanceof NumberReading)?.mark,
    dateOrder: telling.find((reading) => reading instanceof DateReading)?.order,
  };
}
