/** A published dashboard, with a short way to run its widgets by title. */
export async function dashboardOf(person, widgets, more = {}) {
  const { id } = await person.api.dashboards.create({ name: 'Sales', widgets, ...more });
  await person.api.dashboards.publish({ id });
  const run = (widgetId, input = {}, by = person) => by.api.dashboards.execute({ id, widgetId, ...input });
  return {
    id,
    run,
    rows: async (widgetId, values = {}, by = person) => (await run(widgetId, { values }, by)).rows,
  };
}
