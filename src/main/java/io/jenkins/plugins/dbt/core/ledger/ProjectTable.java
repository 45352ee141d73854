package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.type.TypeReference;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** dbt projects, each with the graph that Save &amp; Test left. */
public final class ProjectTable {
    private static final TypeReference<Map<String, String>> CONNECTORS = new TypeReference<>() {};

    private final Database database;

    ProjectTable(Database database) {
        this.database = database;
    }

    public Optional<ProjectEntry> named(String name) {
        return database.first("SELECT * FROM projects WHERE name = ?", ProjectTable::read, name);
    }

    /** The nearest project around a job. */
    public Optional<ProjectEntry> ofJob(long jobId) {
        return database.first(
                "SELECT p.* FROM projects p JOIN transformations ON project_id = p.id WHERE job_id = ?",
                ProjectTable::read,
                jobId);
    }

    public List<ProjectEntry> all() {
        return database.list("SELECT * FROM projects ORDER BY name", ProjectTable::read);
    }

    /** Adds or updates a project, and writes nothing if the ledger has it so already. */
    public ProjectEntry define(String name, Map<String, String> connectors) {
        return database.transaction(() -> named(name)
                .filter(known -> known.connectors().equals(connectors))
                .orElseGet(() -> {
                    database.update("""
                            INSERT INTO projects (name, connectors) VALUES (?, ?)
                            ON CONFLICT DO UPDATE SET connectors = excluded.connectors
                            """, name, connectors);
                    return named(name).orElseThrow();
                }));
    }

    public void rename(String oldName, String newName) {
        database.update("UPDATE OR REPLACE projects SET name = ? WHERE name = ?", newName, oldName);
    }

    public void remove(long id) {
        database.update("DELETE FROM projects WHERE id = ?", id);
    }

    /** The graph must be in {@link GraphTable} already. */
    public void setGraph(long id, String hash, Instant now) {
        database.update(
                "UPDATE projects SET graph_hash = ?, graph_at = ?, graph_problem = NULL WHERE id = ?", hash, now, id);
    }

    /** Keeps the last good graph. */
    public void setGraphProblem(long id, String why) {
        database.update("UPDATE projects SET graph_problem = ? WHERE id = ?", why, id);
    }

    private static ProjectEntry read(Row row) throws SQLException {
        return new ProjectEntry(
                row.number("id"),
                row.text("name"),
                row.json("connectors", CONNECTORS).orElseThrow(),
                row.text("graph_hash"),
                row.instantOrNull("graph_at"),
                row.text("graph_problem"));
    }
}
