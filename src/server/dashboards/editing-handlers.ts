import type { Definition } from '../../common/dashboards/definition.ts';
import { withoutOverlaps } from '../../common/dashboards/placing.ts';
import { newId } from '../../common/ids.ts';
import { type Dashboard, dashboardOperations } from '../../common/operations/dashboards.ts';
import { MAX_NAME_LENGTH } from '../../common/operations/fields.ts';
import { mayCreateIn } from '../access/index.ts';
import { type Call, type Handler, implement, may, type Need } from '../platform/index.ts';
import {
  changedContent,
  EMPTY,
  needsToName,
  noSuchVariable,
  refuseCircles,
  withSources,
  withVariable,
  withWidget,
} from './content.ts';
import { editDraft, type PublishedHook, publish, stamped } from './drafts.ts';
import { variableWithTables } from './naming.ts';
import type { Parts } from './parts.ts';
import { PlanMaker } from './plans.ts';
import { asText, findWidget, readStored } from './records.ts';
import { showDashboard } from './showing.ts';

const { dashboards, widgets } = dashboardOperations;

const mayEdit = ({ id }: { id: string }): Need => may('edit', 'dashboard', id);

async function edit(parts: Parts, call: Call, change: Parameters<typeof editDraft>[2]): Promise<Dashboard> {
  await editDraft(parts, call, change);
  return showDashboard(parts, call.caller, change.id);
}

async function refuseCirclesIn(parts: Parts, { caller }: Call, { variables }: Definition): Promise<void> {
  refuseCircles(variables, await new PlanMaker(parts, caller, null).options(variables));
}

async function create(
  parts: Parts,
  { caller, transact }: Call,
  { name, folderId = caller.homeFolderId }: { name: string; folderId?: string | undefined },
  definition: Definition,
): Promise<Dashboard> {
  const draft = asText(stamped({ ...EMPTY, revision: 0, stamps: {} }, definition, caller.userId));
  const { id } = await transact(async (tx) => {
    const resource = await parts.resources.create(tx, caller, {
      type: 'dashboard',
      name,
      parentId: folderId,
    });
    await tx.insertInto('dashboards').values({ id: resource.id, draft }).execute();
    return resource;
  });
  return showDashboard(parts, caller, id);
}

export function dashboardHandlers(parts: Parts, onPublished: PublishedHook[]): Handler[] {
  const { db } = parts.platform.store;
  return [
    implement(dashboards.create, {
      effect: 'write',
      needs: (input, caller) => [
        mayCreateIn(input, caller),
        ...(input.widgets ?? []).flatMap((widget) => needsToName(widget)),
        ...(input.variables ?? []).flatMap((variable) => needsToName(variable.optionsFrom)),
      ],
      async run(call) {
        const { widgets = [], variables = [], settings } = call.input;
        let definition = { ...EMPTY, settings: { ...EMPTY.settings, ...settings } };
        for (const variable of variables)
          definition = withVariable(definition, await variableWithTables(parts, call.caller, variable));
        for (const widget of widgets)
          definition = withWidget(definition, newId(), await withSources(parts, call.caller, widget));
        await refuseCirclesIn(parts, call, definition);
        return create(parts, call, call.input, definition);
      },
    }),
    implement(dashboards.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'dashboard', id),
      run: ({ caller, input }) => showDashboard(parts, caller, input.id),
    }),
    implement(dashboards.duplicate, {
      effect: 'write',
      needs: (input, caller) => [mayEdit(input), mayCreateIn(input, caller)],
      async run(call) {
        const { id, folderId } = call.input;
        const original = await parts.resources.get(db, call.caller, id);
        const { name = `Copy of ${original.name}`.slice(0, MAX_NAME_LENGTH) } = call.input;
        return create(parts, call, { name, folderId }, (await readStored(db, id)).draft);
      },
    }),
    implement(dashboards.configure, {
      effect: 'write',
      needs: mayEdit,
      run(call) {
        const { id, revision, ...given } = call.input;
        return edit(parts, call, {
          id,
          revision,
          change: ({ draft }) => ({ ...draft, settings: { ...draft.settings, ...given } }),
        });
      },
    }),
    implement(dashboards.publish, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        await publish(parts, call, onPublished);
        return showDashboard(parts, call.caller, call.input.id);
      },
    }),
    implement(dashboards.discard, {
      effect: 'destroy',
      needs: mayEdit,
      run: (call) =>
        edit(parts, call, {
          ...call.input,
          moves: () => true,
          change: ({ published }) => published ?? EMPTY,
        }),
    }),
  ];
}

export function variableHandlers(parts: Parts): Handler[] {
  return [
    implement(dashboards.setVariable, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        const { id, revision, ...fields } = call.input;
        const { draft } = await readStored(parts.platform.store.db, id);
        const before = draft.variables.find(({ name }) => name === (fields.formerName ?? fields.name));
        const needs = needsToName(fields.optionsFrom, before?.optionsFrom);
        await parts.gate.authorize(call.caller, needs, dashboards.setVariable.name);
        const given = await variableWithTables(parts, call.caller, fields, before);
        await refuseCirclesIn(parts, call, withVariable(draft, given));
        return edit(parts, call, { id, revision, change: (stored) => withVariable(stored.draft, given) });
      },
    }),
    implement(dashboards.deleteVariable, {
      effect: 'destroy',
      needs: mayEdit,
      run: (call) =>
        edit(parts, call, {
          ...call.input,
          change({ draft }) {
            const variables = draft.variables.filter(({ name }) => name !== call.input.name);
            if (variables.length === draft.variables.length) throw noSuchVariable(call.input.name);
            return { ...draft, variables };
          },
        }),
    }),
  ];
}

export function widgetHandlers(parts: Parts): Handler[] {
  return [
    implement(widgets.add, {
      effect: 'write',
      needs: (input) => [mayEdit(input), ...needsToName(input)],
      async run(call) {
        const { id, ...given } = await withSources(parts, call.caller, call.input);
        const widgetId = newId();
        const dashboard = await edit(parts, call, {
          id,
          change: ({ draft }) => withWidget(draft, widgetId, given),
        });
        return { ...dashboard, widgetId };
      },
    }),
    implement(widgets.update, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        const { id, revision, widgetId, ...fields } = call.input;
        const before = findWidget((await readStored(parts.platform.store.db, id)).draft.widgets, widgetId);
        await parts.gate.authorize(call.caller, needsToName(fields, before), widgets.update.name);
        const given = await withSources(parts, call.caller, fields, before);
        return edit(parts, call, {
          id,
          revision,
          change({ draft }) {
            const present = findWidget(draft.widgets, before.id);
            const changed = { ...present, ...changedContent(given, present) };
            return { ...draft, widgets: draft.widgets.map((each) => (each === present ? changed : each)) };
          },
        });
      },
    }),
    implement(widgets.delete, {
      effect: 'destroy',
      needs: mayEdit,
      run: (call) =>
        edit(parts, call, {
          ...call.input,
          change({ draft }) {
            const doomed = findWidget(draft.widgets, call.input.widgetId);
            return { ...draft, widgets: draft.widgets.filter((each) => each !== doomed) };
          },
        }),
    }),
    implement(dashboards.arrange, {
      effect: 'write',
      needs: mayEdit,
      run(call) {
        const layouts = new Map(Object.entries(call.input.layouts));
        return edit(parts, call, {
          ...call.input,
          moves: (widgetId) => layouts.has(widgetId),
          change({ draft }) {
            const places = new Map(
              [...layouts].map(([id, layout]) => [findWidget(draft.widgets, id), layout]),
            );
            const moved = draft.widgets.map((each) => ({ ...each, layout: places.get(each) ?? each.layout }));
            return { ...draft, widgets: withoutOverlaps(moved, ({ id }) => layouts.has(id)) };
          },
        });
      },
    }),
  ];
}
