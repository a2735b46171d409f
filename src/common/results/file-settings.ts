import * as z from 'zod';
import { CHOSEN_TYPES, FILE_TYPES } from './file-types.ts';

export const MAX_FILE_BYTES = 2 * 1024 ** 3;

/** How to read a file. Whatever is left out is worked out from the whole file. */
export const fileSettings = z.object({
  fileType: z.enum(FILE_TYPES).optional().describe('`csv` stands for any delimited text'),
  sheet: z
    .string()
    .min(1)
    .max(1000)
    .optional()
    .describe('The sheet of a workbook, or the key of the array in a JSON object'),
  separator: z.enum([',', ';', 'tab', '|']).optional().describe('What stands between fields'),
  header: z.boolean().optional().describe('Whether the first row names the columns'),
  skipRows: z.int().min(0).max(10_000).optional().describe('Rows above the table to leave out'),
  footer: z
    .boolean()
    .optional()
    .describe('Whether remarks and a total below the table are left out; false keeps every row'),
  decimal: z.enum(['.', ',']).optional().describe('The decimal mark'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('Whether 03/04/2024 has the day or the month first'),
  encoding: z.enum(['utf-8', 'utf-16le', 'utf-16be', 'windows-1252']).optional(),
  types: z
    .record(z.string(), z.enum(CHOSEN_TYPES))
    .optional()
    .describe('The type of a column, by its name. A value that does not fit is an error'),
});
export type FileSettings = z.infer<typeof fileSettings>;

/** How a file was read in the end. */
export const detectedSettings = fileSettings.omit({ types: true }).extend({
  sheets: z.array(z.string()).optional().describe('What `sheet` can be'),
});
export type DetectedSettings = z.infer<typeof detectedSettings>;

/** Something to know about how a file was read: what was left out, or kept as text for being ambiguous. */
export const fileNote = z.object({
  message: z.string(),
  column: z.string().optional(),
  setting: fileSettings.keyof().optional().describe('The setting that decides it'),
});
export type FileNote = z.infer<typeof fileNote>;
