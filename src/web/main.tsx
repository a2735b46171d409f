import { links } from './links/feature.ts';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { access } from './access/feature.ts';
import { apiDocs } from './api-docs/feature.ts';
import { assistant } from './assistant/feature.ts';
import { assistants } from './assistants/feature.ts';
import { dashboards } from './dashboards/feature.ts';
import { documents } from './documents/feature.ts';
import { environment } from './environment/feature.ts';
import { inbox } from './inbox/feature.ts';
import { library } from './library/feature.ts';
import { mcp } from './mcp/feature.ts';
import { missions } from './missions/feature.ts';
import { notebooks } from './notebooks/feature.ts';
import { queries } from './queries/feature.ts';
import { repositories } from './repositories/feature.ts';
import { runs } from './runs/feature.ts';
import { schedules } from './schedules/feature.ts';
import { settings } from './settings/feature.ts';
import { createApp } from './shell/app.tsx';
import { sso } from './sso/feature.ts';
import { startTheme } from './ui/index.ts';

startTheme();
const app = createApp([
  notebooks,
  dashboards,
  documents,
  queries,
  repositories,
  runs,
  missions,
  schedules,
  environment,
  assistant,
  library,
  inbox,
  assistants,
  settings,
  access,
  sso,
  links,
  mcp,
  apiDocs,
]);
createRoot(document.getElementById('root') as HTMLElement).render(app);
