package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.type.TypeReference;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Invocations;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Invocations and their node results: a row for each node while dbt runs, and one compressed value afterwards. */
public final class InvocationTable {
    private static final TypeReference<NodeResult> NODE = new TypeReference<>() {};
    private static final TypeReference<List<NodeResult>> NODES = new TypeReference<>() {};
    private static final TypeReference<Totals> TOTALS = new TypeReference<>() {};
    private static final TypeReference<List<String>> NAMES = new TypeReference<>() {};
    private static final TypeReference<MemoryProfile> MEMORY = new TypeReference<>() {};
    private static final String SELECT = """
            SELECT id, run_id, number, task, command, status, started_at, finished_at, exit_code, dbt_version, built,
                total_nodes, peak_memory, graph_hash, error, totals, artifacts, memory
            FROM invocations
            """;

    private final Database database;
    private final LatestTable latest;

    InvocationTable(Database database, LatestTable latest) {
        this.database = database;
        this.latest = latest;
    }

    public Invocation open(long runId, String task, String command) {
        long id = database.insert("""
                INSERT INTO invocations (run_id, number, task, command, status)
                SELECT ?1, count(*) + 1, ?2, ?3, 'running' FROM invocations WHERE run_id = ?1
                """, runId, task, command);
        return database.first(SELECT + "WHERE id = ?", InvocationTable::read, id)
                .orElseThrow();
    }

    public void setStarted(long id, Instant time) {
        database.update("UPDATE invocations SET started_at = ?1, heard_at = ?1 WHERE id = ?2", time, id);
    }

    public void setHeard(long id, Instant time) {
        database.update("UPDATE invocations SET heard_at = max(started_at, ?) WHERE id = ?", time, id);
    }

    public void setFinished(long id, Instant time) {
        database.update("UPDATE invocations SET finished_at = max(started_at, ?) WHERE id = ?", time, id);
    }

    public void setDbtInvocationId(long id, String dbtInvocationId) {
        database.update("UPDATE invocations SET dbt_invocation_id = ? WHERE id = ?", dbtInvocationId, id);
    }

    public boolean hasDbtInvocation(long runId, String dbtInvocationId) {
        String sql = "SELECT count(*) FROM invocations WHERE run_id = ? AND dbt_invocation_id = ?";
        return database.number(sql, runId, dbtInvocationId) > 0;
    }

    public void setWindow(long id, Window window) {
        database.update(
                "UPDATE invocations SET slot = ?, slot_start = ? WHERE id = ?", window.end(), window.start(), id);
    }

    /** The window that dbt got as vars, which need not be that of the run. */
    public Optional<Window> window(long id) {
        return database.first(
                "SELECT slot, slot_start FROM invocations WHERE id = ? AND slot IS NOT NULL",
                row -> new Window(row.instantOrNull("slot_start"), Instant.ofEpochMilli(row.number("slot"))),
                id);
    }

    public void setLeftOut(long id, List<String> nodeIds) {
        database.update("UPDATE invocations SET left_out = ? WHERE id = ?", nodeIds, id);
    }

    /** The selected nodes that were not run, since an earlier attempt or another job had. */
    public List<String> leftOut(long id) {
        return database.first("SELECT left_out FROM invocations WHERE id = ?", row -> row.json("left_out", NAMES), id)
                .flatMap(Function.identity())
                .orElse(List.of());
    }

    public void setGraph(long id, String hash) {
        database.update("UPDATE invocations SET graph_hash = ? WHERE id = ?", hash, id);
    }

    public void progress(
            long id,
            List<NodeResult> changed,
            Totals totals,
            @CheckForNull Integer totalNodes,
            @CheckForNull Long peak) {
        for (NodeResult node : changed) {
            database.update("""
                    INSERT INTO live_nodes (invocation_id, node_id, result) VALUES (?, ?, ?)
                    ON CONFLICT DO UPDATE SET result = excluded.result
                    """, id, node.id(), node);
        }
        database.update(
                "UPDATE invocations SET totals = ?, total_nodes = ?, peak_memory = ? WHERE id = ?",
                totals,
                totalNodes,
                peak,
                id);
    }

    public void close(long id, InvocationResult result) {
        database.update(
                """
                UPDATE invocations SET status = ?, finished_at = coalesce(finished_at, heard_at), exit_code = ?,
                    dbt_version = ?, built = ?, peak_memory = coalesce(?, peak_memory), error = ?, totals = ?,
                    artifacts = ?, memory = ?, nodes = ?
                WHERE id = ?
                """,
                Invocation.Status.valueOf(result.status().name()),
                result.exitCode(),
                result.dbtVersion(),
                result.built(),
                result.peakMemoryBytes(),
                result.error(),
                Totals.of(result.nodes()),
                result.artifacts(),
                result.memory(),
                Columns.gzippedJson(result.nodes()),
                id);
        database.update("DELETE FROM live_nodes WHERE invocation_id = ?", id);
        Invocation closed = database.first(SELECT + "WHERE id = ?", InvocationTable::read, id)
                .orElseThrow();
        Instant end = closed.finishedAt();
        if (result.built() && end != null) {
            latest.record(new RunFinder(database).existing(closed.runId()), result.nodes(), end);
        }
    }

    public Invocations of(long runId) {
        return new Invocations(
                database.list(SELECT + "WHERE run_id = ? ORDER BY number", InvocationTable::read, runId));
    }

    public List<Invocation> of(Collection<Long> runIds) {
        return database.list(
                SELECT + "WHERE run_id IN (SELECT value FROM json_each(?))", InvocationTable::read, runIds);
    }

    public boolean isRunning(long id) {
        return database.number("SELECT status = 'running' FROM invocations WHERE id = ?", id) == 1;
    }

    public List<Invocation> running() {
        return database.list(SELECT + "WHERE status = 'running'", InvocationTable::read);
    }

    public List<NodeResult> nodes(long id) {
        // In this order, an invocation that closes between the two queries still gives all its nodes.
        List<NodeResult> live = database.list(
                "SELECT result FROM live_nodes WHERE invocation_id = ? ORDER BY rowid",
                row -> row.json("result", NODE).orElseThrow(),
                id);
        return database.first("SELECT nodes FROM invocations WHERE id = ?", row -> row.bytes("nodes"), id)
                .map(bytes -> Columns.fromGzippedJson(bytes, NODES))
                .orElse(live);
    }

    /** One node's result in an invocation that has ended. */
    public Optional<NodeResult> node(long id, String nodeId) {
        return database.first("SELECT nodes FROM invocations WHERE id = ?", row -> row.bytes("nodes"), id)
                .flatMap(bytes -> Columns.findInGzippedJson(bytes, nodeId, NODE));
    }

    private static Invocation read(Row row) throws SQLException {
        return new Invocation(
                row.number("id"),
                row.number("run_id"),
                row.integer("number"),
                row.text("task"),
                row.text("command"),
                row.choice("status", Invocation.Status.class),
                row.instantOrNull("started_at"),
                row.instantOrNull("finished_at"),
                row.integerOrNull("exit_code"),
                row.text("dbt_version"),
                row.flag("built"),
                row.integerOrNull("total_nodes"),
                row.numberOrNull("peak_memory"),
                row.text("graph_hash"),
                row.text("error"),
                row.json("totals", TOTALS).orElseGet(() -> Totals.of(List.of())),
                row.json("artifacts", NAMES).orElse(List.of()),
                row.json("memory", MEMORY).orElse(MemoryProfile.EMPTY));
    }
}
