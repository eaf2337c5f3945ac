import { api } from '../api/client';
import { useAll, useGet } from '../api/queries';
import type { Schemas } from '../api/types';
import { money } from '../lib/format';
import { t } from '../lib/i18n';
import { HeadNotice, useHeadRight } from '../session/head';
import { develops, is } from '../session/user';
import { Ask, Confirm } from '../ui/dialogs';
import { NumberField, Select } from '../ui/fields';
import { Panel, Table } from '../ui/layout';
import { Loaded } from '../ui/loading';
import { count } from './charts';
import { monthAfter, monthName, useQuestion } from './question';

type Plan = Schemas['SalesPlan'];

/** today is the report's: the viewer's own time zone may be in another month. */
export function Plans({ today }: { today: string }) {
  const mayPlan = useHeadRight() || is('AgencyManager');
  const query = useGet('/reports/plans', useQuestion().scope);
  return (
    <Panel title={t('Monthly plans')} actions={mayPlan && <SetPlan today={today} />}>
      {is('DeveloperManager') && <HeadNotice />}
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="muted">{t('There are none.')}</p>
          ) : (
            <Table
              rows={items.map((plan) => ({ ...plan, id: `${plan.month}/${plan.projectId}` })).reverse()}
              columns={[
                [t('Month'), ({ month }) => monthName(month)],
                [t('Project'), ({ projectName }) => projectName ?? t('The whole company')],
                [t('Planned deals'), ({ deals }) => count(deals)],
                [t('Planned revenue'), ({ revenueKopecks }) => money(revenueKopecks)],
                mayPlan && [
                  t('Action'),
                  (plan) => (
                    <div className="row">
                      <SetPlan today={today} plan={plan} />
                      <Confirm
                        title={t('Delete the plan')}
                        button={t('Delete')}
                        className="danger"
                        run={() =>
                          api.delete('/reports/plans/{month}', {
                            month: plan.month,
                            projectId: plan.projectId ?? '',
                          })
                        }
                      >
                        {subjectOf(plan)}
                      </Confirm>
                    </div>
                  ),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}

const subjectOf = ({ month, projectName }: Plan) =>
  `${monthName(month)} · ${projectName ?? t('The whole company')}`;

function SetPlan({ today, plan }: { today: string; plan?: Plan }) {
  const projects = useAll('/projects', {}).data?.filter(develops) ?? [];
  const { projectId: shown } = useQuestion().scope;
  const months = Array.from({ length: 37 }, (_, i) => monthAfter(today, i - 12));
  return (
    <Ask
      title={plan ? t('Change the plan') : t('Set a plan')}
      button={plan && t('Edit')}
      verb={t('Save')}
      draft={`sales-plan/${plan?.month}/${plan?.projectId}`}
      initial={{
        month: plan?.month ?? monthAfter(today, 0),
        projectId: (plan ? plan.projectId : projects.find(({ id }) => id === shown)?.id) ?? '',
        deals: plan?.deals ?? null,
        revenueKopecks: plan?.revenueKopecks ?? null,
      }}
      submit={({ month, projectId, ...target }) =>
        api.put('/reports/plans/{month}', { month, projectId }, target as Schemas['SalesTarget'])
      }
      done={t('The plan is saved')}
    >
      {({ field }) => (
        <>
          {plan ? (
            <p>{subjectOf(plan)}</p>
          ) : (
            <Select
              label={t('Month')}
              hint={t('If it has a plan already, this one replaces it.')}
              options={months.map((month) => [month, monthName(month)] as const)}
              {...field('month')}
            />
          )}
          {!plan && projects.length > 0 && (
            <Select
              label={t('Project')}
              hint={t('Without a plan for the whole company, its projects’ plans are added up.')}
              options={[['', t('The whole company')], ...projects.map(({ id, name }) => [id, name] as const)]}
              {...field('projectId')}
            />
          )}
          <div className="pairs">
            <NumberField label={t('Planned deals')} max={1_000_000} required {...field('deals')} />
            <NumberField label={t('Planned revenue, ₽')} scale={100} required {...field('revenueKopecks')} />
          </div>
        </>
      )}
    </Ask>
  );
}
