// GET /v1/admin/migrations.
import { formatTime } from '../../lib/time';

export interface Migration {
  id: number;
  kind: string;
  subject: string;
  state: 'queued' | 'running' | 'paused' | 'aborting' | 'failing' | 'done' | 'aborted' | 'failed';
  phase: string | null;
  scheduled: boolean;
  rate_limit: number;
  total_orders: number;
  copied_orders: number;
  moved_orders: number;
  created_at: string;
  started_at: string | null;
  ended_at: string | null;
  problem?: string;
}

export interface Schedule {
  index: string;
  older_than: string;
  status: string[];
  daily: string;
  tz: string;
  next_at: string | null;
}

export interface Migrations {
  migrations: Migration[];
  schedules: Schedule[];
}

export const stateTones = {
  queued: 'plain',
  running: 'info',
  paused: 'warn',
  aborting: 'warn',
  failing: 'bad',
  done: 'good',
  aborted: 'plain',
  failed: 'bad',
} as const;

// An archive's subject has a time in UTC.
export const subjectOf = ({ kind, subject }: Pick<Migration, 'kind' | 'subject'>) =>
  kind === 'archive'
    ? subject.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/, (time) => formatTime(time))
    : subject;

export const isUnderWay = (migration: Migration) => migration.ended_at === null;
