-- dbt projects. A row goes with its folder, and follows it through a rename.
CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    -- The connector of each source that the project maps, as JSON.
    connectors TEXT NOT NULL DEFAULT '{}',
    -- A digest of the Git URL, by which a change of it is noticed.
    repository TEXT,
    -- The last graph that Save & Test could read, and why it could not read a later one.
    graph_hash TEXT REFERENCES graphs,
    graph_at INTEGER,
    graph_problem TEXT,
    -- Whether the repository has been changed since then.
    graph_outdated INTEGER NOT NULL DEFAULT 0,
    -- The last Save & Test, as JSON.
    test TEXT
) STRICT;

-- What the dashboard knows of a job beyond its schedule and runs. A job from before this format has no known creator.
CREATE TABLE transformations (
    job_id INTEGER PRIMARY KEY REFERENCES jobs,
    project_id INTEGER REFERENCES projects ON DELETE SET NULL,
    -- Whether the job gets its dbt project from elsewhere than the project's connection, as any Pipeline does.
    own_connection INTEGER NOT NULL DEFAULT 0,
    -- The ids of the output models, as JSON.
    outputs TEXT NOT NULL DEFAULT '[]',
    created_at INTEGER,
    created_by TEXT,
    -- A digest of the configuration, by which a save that changes nothing is told from an edit.
    configuration TEXT,
    edited_at INTEGER,
    edited_by TEXT
) STRICT;

CREATE INDEX transformations_of_project ON transformations (project_id);

-- Each job's latest result for each node, so that the lineage never has to read a job's history.
CREATE TABLE latest_nodes (
    job_id INTEGER NOT NULL REFERENCES jobs,
    node_id TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- The latest slot for which the job reported the node. A manual run leaves it as it is.
    slot INTEGER,
    -- Says which job's result is the latest: when it came, or its slot if the run went back to an older one.
    as_of INTEGER NOT NULL,
    status TEXT NOT NULL,
    started_at INTEGER,
    duration_ms INTEGER,
    rows_affected INTEGER,
    PRIMARY KEY (job_id, node_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX latest_nodes_of_run ON latest_nodes (run_id);

-- The ids of the selected nodes that an invocation did not run because they were done, as JSON.
ALTER TABLE invocations ADD COLUMN left_out TEXT;
