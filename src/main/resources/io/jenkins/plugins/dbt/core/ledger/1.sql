-- Instants are milliseconds since 1970 in UTC. Choices are stored as the words that the API shows.

-- What a dbt job runs, as JSON. Runs share a row.
CREATE TABLE plans (
    id INTEGER PRIMARY KEY,
    plan TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    disabled INTEGER NOT NULL DEFAULT 0,
    paused_by TEXT,
    cron TEXT,
    time_zone TEXT,
    catch_up TEXT,
    overlap TEXT,
    plan_id INTEGER REFERENCES plans,
    command TEXT,
    timeout_ms INTEGER,
    -- Every slot up to here has its first run, or is deferred. It never moves back.
    handled_until INTEGER NOT NULL,
    -- The first slot after handled_until.
    due_at INTEGER
) STRICT;
CREATE UNIQUE INDEX jobs_by_name ON jobs (name, id);
CREATE INDEX jobs_by_due ON jobs (due_at) WHERE NOT deleted;

CREATE TABLE deferred_slots (
    job_id INTEGER NOT NULL REFERENCES jobs,
    slot INTEGER NOT NULL,
    slot_start INTEGER NOT NULL,
    PRIMARY KEY (job_id, slot)
) STRICT, WITHOUT ROWID;

-- Slots whose successful runs retention has removed: first_slot, first_slot + step, ... up to last_slot.
CREATE TABLE succeeded_spans (
    job_id INTEGER NOT NULL REFERENCES jobs,
    first_slot INTEGER NOT NULL,
    last_slot INTEGER NOT NULL,
    step INTEGER NOT NULL,
    PRIMARY KEY (job_id, first_slot)
) STRICT, WITHOUT ROWID;

CREATE TABLE backfills (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id INTEGER NOT NULL REFERENCES jobs,
    range_from INTEGER NOT NULL,
    range_to INTEGER NOT NULL,
    person TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id INTEGER NOT NULL REFERENCES jobs,
    status TEXT NOT NULL,
    -- finished_at, or the far future while there is none: one range condition finds both kinds.
    listed_until INTEGER NOT NULL DEFAULT 9007199254740991,
    trigger TEXT NOT NULL,
    triggered_by TEXT,
    -- No foreign key: retention may remove the original first.
    rerun_of INTEGER,
    backfill_id INTEGER REFERENCES backfills,
    slot INTEGER,
    slot_start INTEGER,
    plan_id INTEGER REFERENCES plans,
    command TEXT,
    -- Set before the start where the run must use this commit and no other.
    commit_id TEXT,
    queued_at INTEGER,
    started_at INTEGER,
    finished_at INTEGER,
    -- Whether Jenkins' queue has been given this run.
    handed INTEGER NOT NULL DEFAULT 0,
    build_number INTEGER,
    stop TEXT,
    dbt_ms INTEGER,
    dbt_since INTEGER,
    peak_memory INTEGER,
    rows_affected INTEGER,
    warnings INTEGER NOT NULL DEFAULT 0,
    reason TEXT,
    error TEXT,
    agent TEXT,
    parameters TEXT,
    changes TEXT
) STRICT;
CREATE UNIQUE INDEX first_runs ON runs (job_id, slot) WHERE trigger IN ('schedule', 'catch-up');
CREATE INDEX runs_of_slot ON runs (job_id, slot);
CREATE INDEX runs_of_backfill ON runs (backfill_id, status) WHERE backfill_id IS NOT NULL;
CREATE INDEX runs_in_range ON runs (status, listed_until, job_id);
CREATE INDEX runs_of_job_in_range ON runs (job_id, status, listed_until);

-- One for each column of the run list. They end in the filtered columns, so a page is found without reading other runs.
CREATE INDEX runs_by_id ON runs (id, listed_until, status, job_id);
CREATE INDEX runs_by_started ON runs (coalesce(started_at, queued_at), id, listed_until, status, job_id);
CREATE INDEX runs_by_scheduled_for ON runs (slot, id, listed_until, status, job_id);
CREATE INDEX runs_by_job ON runs (job_id, id, listed_until, status);
CREATE INDEX runs_by_command ON runs (command, id, listed_until, status, job_id);
CREATE INDEX runs_by_status ON runs (status, id, listed_until, job_id);
CREATE INDEX runs_by_duration ON runs (dbt_ms, id, listed_until, status, job_id);
CREATE INDEX runs_by_peak_memory ON runs (peak_memory, id, listed_until, status, job_id);
CREATE INDEX runs_by_rows ON runs (rows_affected, id, listed_until, status, job_id);
CREATE INDEX runs_by_trigger ON runs (trigger, id, listed_until, status, job_id);
CREATE INDEX runs_by_commit ON runs (substr(commit_id, 1, 7), id, listed_until, status, job_id);

-- What people did to a run.
CREATE TABLE deeds (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    at INTEGER NOT NULL,
    action TEXT NOT NULL,
    person TEXT NOT NULL,
    new_run_id INTEGER
) STRICT;
CREATE INDEX deeds_of_run ON deeds (run_id);

-- A lineage graph as gzipped JSON, once for all the invocations that used it.
CREATE TABLE graphs (
    hash TEXT PRIMARY KEY,
    graph BLOB NOT NULL
) STRICT;

CREATE TABLE invocations (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    -- Invocations with the same task are attempts at the same work.
    task TEXT NOT NULL,
    command TEXT NOT NULL,
    dbt_invocation_id TEXT,
    -- The window that dbt got as vars. One that defers gets its baseline's, and a recorded one has none.
    slot INTEGER,
    slot_start INTEGER,
    status TEXT NOT NULL,
    started_at INTEGER,
    -- When dbt last reported, which stands in for the end if a crash leaves that unknown.
    heard_at INTEGER,
    finished_at INTEGER,
    exit_code INTEGER,
    dbt_version TEXT,
    built INTEGER NOT NULL DEFAULT 1,
    total_nodes INTEGER,
    peak_memory INTEGER,
    graph_hash TEXT REFERENCES graphs,
    error TEXT,
    totals TEXT,
    artifacts TEXT,
    memory TEXT,
    -- Gzipped JSON, once the invocation has ended.
    nodes BLOB,
    UNIQUE (run_id, number)
) STRICT;
CREATE INDEX running_invocations ON invocations (id) WHERE status = 'running';
CREATE INDEX invocations_of_graph ON invocations (graph_hash) WHERE graph_hash IS NOT NULL;

-- Node results of running invocations, as JSON, so that a crash keeps what had finished.
CREATE TABLE live_nodes (
    invocation_id INTEGER NOT NULL REFERENCES invocations ON DELETE CASCADE,
    node_id TEXT NOT NULL,
    result TEXT NOT NULL,
    UNIQUE (invocation_id, node_id)
) STRICT;
