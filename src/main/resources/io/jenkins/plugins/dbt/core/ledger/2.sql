-- dbt projects. A row goes with its folder, and follows it through a rename.
CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    -- The connector of each source that the project maps, as JSON.
    connectors TEXT NOT NULL DEFAULT '{}',
    -- The last graph that Save & Test could read, and why it could not read a later one.
    graph_hash TEXT REFERENCES graphs,
    graph_at INTEGER,
    graph_problem TEXT,
    -- The last Save & Test, as JSON.
    test TEXT
) STRICT;

-- What the dashboard knows of a job beyond its schedule and runs. A job from before this format has no known creator.
CREATE TABLE transformations (
    job_id INTEGER PRIMARY KEY REFERENCES jobs,
    project_id INTEGER REFERENCES projects ON DELETE SET NULL,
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
