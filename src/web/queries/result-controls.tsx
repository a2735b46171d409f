import { Download, Scissors } from 'lucide-react';
import type { ReactElement } from 'react';
import type { CutReason, Result } from '../../common/operations/results.ts';
import { hasConditions } from '../../common/results/conditions.ts';
import type { Pivot } from '../../common/results/pivot.ts';
import type { ExportFormat, View } from '../../common/results/views.ts';
import { countOf } from '../../common/words.ts';
import { api } from '../api/index.ts';
import { Badge, download, IconButton, Menu, MenuItem, MenuLabel, Tooltip } from '../ui/index.ts';

const CUT_TEXTS: Record<CutReason, { label: string; detail: string }> = {
  row_limit: {
    label: 'Cut at the row limit',
    detail: 'The query has more rows. Raise the limit to get them.',
  },
  size_limit: {
    label: 'Cut at the size limit',
    detail:
      'The query has more rows than one result may store. An org admin can raise the limit in Settings.',
  },
  input: {
    label: 'From a cut input',
    detail: 'A result that this query read was cut, so this one may be off.',
  },
};

/** Goes wherever a result is shown, so that a part is never taken for the whole. */
export function CutMark({ cut }: { cut: CutReason }): ReactElement {
  return (
    <Tooltip label={CUT_TEXTS[cut].detail}>
      <span>
        <Badge tone="warning" icon={Scissors}>
          {CUT_TEXTS[cut].label}
        </Badge>
      </span>
    </Tooltip>
  );
}

const FORMAT_NAMES: Record<ExportFormat, string> = {
  csv: 'CSV',
  xlsx: 'Excel',
  json: 'JSON',
  parquet: 'Parquet',
};
const MOST_SHEET_ROWS = 1_048_575;

interface ExportMenuProps {
  result: Pick<Result, 'id' | 'rowCount' | 'cut'>;
  /** The export is sorted, filtered and searched as the grid is. */
  view: View;
  /** Exports this pivot of the rows, in their place. */
  pivot?: Pivot | undefined;
  fileName: string;
}

export function ExportMenu(props: ExportMenuProps): ReactElement {
  return (
    <Menu trigger={<IconButton size="sm" icon={Download} label="Export" />}>
      <ExportItems {...props} />
    </Menu>
  );
}

export function ExportItems({ result, view, pivot, fileName }: ExportMenuProps): ReactElement {
  const formats = Object.keys(FORMAT_NAMES) as ExportFormat[];
  const isWhole = !hasConditions(view);
  const passing = view.filters?.length ? 'the filtered rows' : `rows with “${view.search}”`;
  const rows = isWhole ? countOf(result.rowCount, 'row') : passing;
  return (
    <>
      <MenuLabel>
        Export {pivot && 'the pivot of '}
        {rows}
        {result.cut && ` (${CUT_TEXTS[result.cut].label.toLowerCase()})`}
      </MenuLabel>
      {formats.map((format) => (
        <MenuItem
          key={format}
          disabled={format === 'xlsx' && isWhole && !pivot && result.rowCount > MOST_SHEET_ROWS}
          onSelect={() =>
            download(api.results.export.url({ id: result.id, ...view, pivot, format, fileName }))
          }
        >
          {FORMAT_NAMES[format]}
        </MenuItem>
      ))}
    </>
  );
}
