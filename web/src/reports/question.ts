// What all the reports are asked, and how their rows are named.
import { useQuery } from '@tanstack/react-query';
import { api } from '../api/client';
import { oneOf, useAddress } from '../lib/address';
import { locale, quarter, wallClock } from '../lib/format';
import { t } from '../lib/i18n';
import { KINDS } from '../lib/labels';
import { is, user } from '../session/user';

export const PERIODS = {
  Day: t('By day'),
  Week: t('By week'),
  Month: t('By month'),
  Quarter: t('By quarter'),
  Year: t('By year'),
};
type Period = keyof typeof PERIODS;

/** Whether the user reads a developer's reports, and not a seller's. */
export const ofDeveloper = () => is('DeveloperManager', 'PinEmployee');

/** The month so many after that of a day, as 2027-03. */
export function monthAfter(day: string, months: number) {
  const first = new Date(`${day.slice(0, 7)}-01`);
  first.setUTCMonth(first.getUTCMonth() + months);
  return first.toISOString().slice(0, 7);
}

/** A date field gives the year 0002 while 2027 is being typed. */
const typed = (day = '') => (day >= '2000' ? day : undefined);

export function useQuestion() {
  const [search] = useAddress();
  const whose = { companyId: is('PinEmployee') ? search.company : undefined };
  const from = typed(search.from) ?? `${monthAfter(wallClock(new Date().toISOString()), -11)}-01`;
  const days = { ...whose, from, to: typed(search.to) };
  return {
    whose,
    days,
    scope: { ...days, projectId: search.project },
    groupBy: oneOf(Object.keys(PERIODS) as Period[], search.period) ?? 'Month',
    kind: oneOf(KINDS, search.kind) ?? 'Flat',
  };
}

const calendar = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
const [months, dates] = [calendar({ month: 'short' }), calendar({ dateStyle: 'short' })];

export const monthName = (month: string) => `${months.format(new Date(month))} ${month.slice(0, 4)}`;

/** The first column of a report by periods, each of which is known by its first day. */
export function byPeriod(period: Period): [string, (row: { key: string | null }) => string] {
  function name(day: string) {
    if (period === 'Year') return day.slice(0, 4);
    if (period === 'Quarter') return quarter(`${day.slice(0, 4)}-Q${(Number(day.slice(5, 7)) + 2) / 3}`);
    return period === 'Month' ? monthName(day) : dates.format(new Date(day));
  }
  return [period === 'Week' ? t('Week from') : t('Period'), ({ key }) => name(key ?? '')];
}

/** Reports know people only by id. identity has their names. */
export async function peopleNames(companyId = user?.companyId): Promise<Record<string, string>> {
  const people =
    companyId && !is('Agent') ? await api.all('/companies/{id}/members', { id: companyId }) : [user];
  return Object.fromEntries(people.flatMap((person) => (person?.name ? [[person.id, person.name]] : [])));
}

export const GROUPS = {
  Project: t('Project'),
  Manager: t('Manager'),
  Agency: t('Agency'),
  Agent: t('Agent'),
  Source: t('Source'),
};
export type Group = keyof typeof GROUPS;

const WITHOUT: Partial<Record<Group, string>> = {
  Manager: t('No manager'),
  Agency: t('No agency'),
  Source: t('No source'),
};

/** The first column of a report by a group. */
export function useByGroup(
  group: Group,
): [string, (row: { key: string | null; name: string | null }) => string] {
  const { companyId } = useQuestion().whose;
  const { data: people } = useQuery({
    queryKey: ['people', companyId],
    queryFn: () => peopleNames(companyId),
    enabled: group === 'Manager' || group === 'Agent',
  });
  return [
    GROUPS[group],
    ({ key, name }) => {
      if (key === null) return WITHOUT[group] ?? '—';
      return group === 'Source' ? key : (name ?? people?.[key] ?? `${t('No name')} (${key.slice(-6)})`);
    },
  ];
}
