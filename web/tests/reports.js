import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inflateRawSync } from 'node:zlib';
import { building, complete, deal, demo, demoHead, newcomer, replicated } from './api.js';
import { Visitor } from './harness.js';

/** Clicks, and returns the XML of the workbook that is saved. */
async function saved({ page }, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  const zip = readFileSync(await download.path());
  const starts = [...zip.toString('latin1').matchAll(/sheet\d+\.xml/g)].map(
    (name) => name.index + name[0].length,
  );
  // The archive's directory, at its end, names each sheet again.
  return starts
    .slice(0, starts.length / 2)
    .reduce((xml, start) => xml + inflateRawSync(zip.subarray(start)), '');
}

const panel = ({ page }, name) => page.getByRole('region', { name, exact: true });
const tabs = ({ page }) => page.getByRole('navigation', { name: 'Views' }).getByRole('link');

test('the reports show the demo’s year to a head of sales, and their own share to an agent', async (t) => {
  const head = await Visitor.arrive(t, await demoHead(), '#/reports');
  await panel(head, 'Revenue by month').waitFor();
  const heights = await head.page
    .locator('rect.green')
    .evaluateAll((bars) => bars.map((bar) => bar.getBBox().height));
  assert.ok(heights.filter(Boolean).length >= 10, `${heights}`);
  for (const view of ['stock', 'demand', 'payments', 'rewards', 'deliveries', 'funnel&by=Manager']) {
    await head.go(`#/reports?view=${view}`);
    await head.page.locator('.chart').first().waitFor();
    await head.page
      .locator('details')
      .evaluateAll((tables) => tables.forEach((table) => (table.open = true)));
    await head.inspect(`reports-${view}`);
  }
  await head.row('Demo Sales Manager').waitFor();
  const workbook = await saved(head, head.button('Export to Excel'));
  for (const name of ['Demo Sales Manager', 'Harbour Homes', 'Northern Park'])
    assert.ok(workbook.includes(name), name);

  const seller = await demo('Agent');
  const agent = await Visitor.arrive(t, seller, '#/reports?view=funnel&from=2020-01-01');
  await agent.see('From step to step');
  assert.deepEqual(await tabs(agent).allInnerTexts(), ['Sales and plan', 'Funnel', 'Rewards']);
  await replicated('analytics');
  const own = await seller.list('/deals?limit=200');
  await agent.page.locator('.figures dd').first().getByText(String(own.length), { exact: true }).waitFor();
  await agent.go('#/deals/statement');
  assert.match(await saved(agent, agent.button('Export to Excel')), /Northern Park.*Demo Agent/);
});

test('a new plan is for the report’s month, whatever the viewer’s clock says', async (t) => {
  const visitor = await Visitor.arrive(t, await demoHead(), '#/deals');
  await visitor.page.route('**/reports/sales?*', async (route) => {
    const report = await (await route.fetch()).json();
    await route.fulfill({ json: { ...report, today: '2021-05-31' } });
  });
  await visitor.go('#/reports');
  await visitor.press('Set a plan');
  assert.equal(await visitor.page.getByRole('dialog').getByLabel('Month').inputValue(), '2021-05');
});

test('a head of sales sets a plan and the time zone, and exports deals and payments', async (t) => {
  const { manager, flat } = await building('Ledger Lane');
  const sold = await deal(manager, flat(1), '=1+1', 'Book');
  await complete(manager, sold);
  await manager('POST', `/deals/${sold.id}/payments`, { amountKopecks: 150, madeOn: '2025-03-01' });
  const head = await newcomer('DeveloperManager', 'Helen Head', manager, { headOfSales: true });
  await head('PUT', `/developers/${head.companyId}/head-of-sales`, { required: true });
  await replicated('analytics');

  const visitor = await Visitor.arrive(t, head, '#/reports');
  await visitor.ask('Set a plan', { 'Planned deals': '4', 'Planned revenue, ₽': '24 000 000' });
  await visitor.row('25%').waitFor();
  const colleague = await Visitor.arrive(t, manager, '#/reports');
  await colleague.see('Only a head of sales can change this.');
  assert.equal(await colleague.page.locator('main [aria-haspopup]').count(), 0);
  await visitor.ask('Edit', { 'Planned revenue, ₽': '12 000 000' });
  await visitor.row('50%').waitFor();
  await visitor.ask('Delete');
  await visitor.row('50%').waitFor({ state: 'detached' });
  await visitor.ask('Change the time zone', { 'Time zone': 'Asia/Omsk' });
  await replicated('analytics');
  await visitor.go('#/reports');
  await visitor.see('Days and months are those of Asia/Omsk.');

  for (const [screen, sum] of [
    ['#/deals', '<v>6000000</v>'],
    ['#/deals/payments', '<v>1.5</v>'],
  ]) {
    await visitor.go(screen);
    await visitor.press('Export to Excel');
    await visitor.fill({ From: '2025-03-01' });
    const workbook = await saved(visitor, visitor.sender);
    for (const text of ['Ledger Lane', '>=1+1</t>', sum])
      assert.ok(workbook.includes(text), `${screen}: ${text}`);
  }
});
