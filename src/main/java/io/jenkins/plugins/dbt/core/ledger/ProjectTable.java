package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.type.TypeReference;
import io.jenkins.plugins.dbt.core.run.ConnectionTest;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** dbt projects, each with the graph that Save &amp; Test left. */
public final class ProjectTable {
    private static final TypeReference<Map<String, String>> CONNECTORS = new TypeReference<>() {};
    private static final TypeReference<ConnectionTest> TEST = new TypeReference<>() {};
    private static final String SELECT =
            "SELECT id, name, connectors, graph_hash, graph_at, graph_problem FROM projects ";

    private final Database database;

    ProjectTable(Database database) {
        this.database = database;
    }

    public Optional<ProjectEntry> named(String name) {
        return database.first(SELECT + "WHERE name = ?", ProjectTable::read, name);
    }

    /** The nearest project around a job. */
    public Optional<ProjectEntry> ofJob(long jobId) {
        return database.first(
                SELECT + "JOIN transformations ON project_id = id WHERE job_id = ?", ProjectTable::read, jobId);
    }

    public List<ProjectEntry> all() {
        return database.list(SELECT + "ORDER BY name", ProjectTable::read);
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

    /** A digest of the Git URL, once the project has had one. */
    public Optional<String> repository(long id) {
        return database.first("SELECT repository FROM projects WHERE id = ?", row -> row.text("repository"), id);
    }

    public void setRepository(long id, String digest) {
        database.update("UPDATE projects SET repository = ? WHERE id = ?", digest, id);
    }

    public Optional<ConnectionTest> test(long id) {
        return database.first("SELECT test FROM projects WHERE id = ?", row -> row.json("test", TEST), id)
                .flatMap(Function.identity());
    }

    public void setTest(long id, ConnectionTest test) {
        database.update("UPDATE projects SET test = ? WHERE id = ?", test, id);
    }

    /** The graph must be in {@link GraphTable} already. */
    public void setGraph(long id, String hash, Instant now) {
        database.update(
                "UPDATE projects SET graph_hash = ?, graph_at = ?, graph_problem = NULL, graph_outdated = 0 WHERE id = ?",
                hash,
                now,
                id);
    }

    /** Keeps the graph, which is of another repository from now until the next one is set. */
    public void setGraphOutdated(long id, String why) {
        database.update("UPDATE projects SET graph_outdated = 1, graph_problem = ? WHERE id = ?", why, id);
    }

    public boolean isGraphOutdated(long id) {
        return database.number("SELECT graph_outdated FROM projects WHERE id = ?", id) == 1;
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
