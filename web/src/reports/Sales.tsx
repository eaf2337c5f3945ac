import { useGet } from '../api/queries';
import { money, percent, shortMoney } from '../lib/format';
import { t } from '../lib/i18n';
import { is, MANAGERS } from '../session/user';
import { Figures, Panel } from '../ui/layout';
import { Loaded } from '../ui/loading';
import { count, TimeChart } from './charts';
import { Plans } from './Plans';
import { monthName, useQuestion } from './question';
import { Zone } from './Zone';

type Against = { revenueKopecks: number; plannedRevenueKopecks: number | null };

/** Only the months that have a plan count toward it. */
function fulfilled(months: Against[]) {
  const planned = months.filter(({ plannedRevenueKopecks }) => plannedRevenueKopecks);
  const sum = (field: keyof Against) => planned.reduce((all, month) => all + (month[field] ?? 0), 0);
  return (
    planned.length > 0 &&
    percent(100 * Math.round((100 * sum('revenueKopecks')) / sum('plannedRevenueKopecks')))
  );
}

export function Sales() {
  const query = useGet('/reports/sales', useQuestion().scope);
  return (
    <Loaded query={query}>
      {({ items, today, timeZone, ...all }) => (
        <>
          <Figures
            of={[
              [t('Revenue'), money(all.revenueKopecks)],
              [t('Plan met'), fulfilled(items.filter(({ month }) => month <= today))],
              [t('Contracts'), count(all.sales)],
              [t('Completed deals'), count(all.completed)],
              [t('Terminations'), all.terminated > 0 && count(all.terminated)],
            ]}
          />
          <Panel title={t('Revenue by month')}>
            <p className="muted">
              {t('Revenue is the price of the deals completed in a month, less those terminated in it.')}
            </p>
            <TimeChart
              rows={items}
              by={[t('Month'), ({ month }) => monthName(month)]}
              series={[
                [t('Revenue'), (month) => month.revenueKopecks, 'green'],
                all.plannedRevenueKopecks !== null && [
                  t('Planned revenue'),
                  (month) => month.plannedRevenueKopecks,
                  'ink',
                  'level',
                ],
              ]}
              format={money}
              axis={shortMoney}
              more={[
                all.plannedRevenueKopecks !== null && [
                  t('Plan met'),
                  (month) => (month.month <= today && fulfilled([month])) || '—',
                ],
                [t('Deals less terminations'), (month) => count(month.deals)],
                all.plannedDeals !== null && [t('Planned deals'), (month) => count(month.plannedDeals)],
                [t('Contracts'), (month) => count(month.sales)],
              ]}
              tableOpen
            />
          </Panel>
          {is(...MANAGERS) && <Plans today={today} />}
          <Zone timeZone={timeZone} />
        </>
      )}
    </Loaded>
  );
}
