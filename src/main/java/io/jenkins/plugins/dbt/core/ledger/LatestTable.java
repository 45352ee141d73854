package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.lineage.Latest;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Each job's latest result for each node. It grows with jobs and nodes, and not with runs. */
public final class LatestTable {
    private final Database database;
    private final AtomicLong revision = new AtomicLong();

    LatestTable(Database database) {
        this.database = database;
    }

    /** Grows with every change of this table, so what was read from it can be kept until then. */
    public long revision() {
        return revision.get();
    }

    /** A result for an older slot than the one that is stored changes nothing. */
    void record(Run run, List<NodeResult> results, Instant end) {
        revision.incrementAndGet();
        Instant slot = run.slot();
        boolean past = slot != null && (run.trigger() == RunTrigger.BACKFILL || hasAfter(run.jobId(), slot));
        Instant asOf = past ? slot : end;
        for (NodeResult node : results) {
            database.update(
                    """
                    INSERT INTO latest_nodes
                        (job_id, node_id, run_id, slot, as_of, status, started_at, duration_ms, rows_affected)
                    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
                    ON CONFLICT DO UPDATE SET run_id = ?3, slot = coalesce(?4, slot), as_of = max(as_of, ?5),
                        status = ?6, started_at = ?7, duration_ms = ?8, rows_affected = ?9
                    WHERE coalesce(?4 >= slot, ?4 IS NULL OR ?5 >= as_of)
                    """,
                    run.jobId(),
                    node.id(),
                    run.id(),
                    run.slot(),
                    asOf,
                    node.status(),
                    node.startedAt(),
                    node.durationMs(),
                    node.rowsAffected());
        }
    }

    public void remove(long runId) {
        database.transaction(
                () -> revision.addAndGet(database.update("DELETE FROM latest_nodes WHERE run_id = ?", runId)));
    }

    /** The latest result of each node among some jobs. */
    public Map<String, Latest> among(Collection<Long> jobIds) {
        // Beside max(), SQLite takes the other columns from the row that has the maximum.
        return database
                .list(
                        """
                        SELECT node_id, max(as_of), run_id, status, started_at, duration_ms, rows_affected
                        FROM latest_nodes WHERE job_id IN (SELECT value FROM json_each(?)) GROUP BY node_id
                        """,
                        row -> Map.entry(
                                row.text("node_id"),
                                new Latest(
                                        row.number("run_id"),
                                        row.text("status"),
                                        row.instantOrNull("started_at"),
                                        row.numberOrNull("duration_ms"),
                                        row.numberOrNull("rows_affected"))),
                        jobIds)
                .stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The nodes that a job reported for this slot or a later one. */
    public List<String> nodesSince(long jobId, Instant slot) {
        return database.list(
                "SELECT node_id FROM latest_nodes WHERE job_id = ? AND slot >= ?",
                row -> row.text("node_id"),
                jobId,
                slot);
    }

    /** Whether the job reported a node for this slot or a later one. */
    public boolean hasSince(long jobId, String nodeId, Instant slot) {
        String sql = "SELECT slot >= ? FROM latest_nodes WHERE job_id = ? AND node_id = ?";
        return database.number(sql, slot, jobId, nodeId) == 1;
    }

    /** Whether the job has reported anything for a later slot. */
    public boolean hasAfter(long jobId, Instant slot) {
        return database.number("SELECT EXISTS (SELECT 1 FROM latest_nodes WHERE job_id = ? AND slot > ?)", jobId, slot)
                == 1;
    }

    /** Those of these jobs that have a result for the node, from the one with the latest. */
    public List<Long> jobsWith(String nodeId, Collection<Long> jobIds) {
        return database.list("""
                SELECT job_id FROM latest_nodes WHERE job_id IN (SELECT value FROM json_each(?)) AND node_id = ?
                ORDER BY as_of DESC
                """, Row::firstNumber, jobIds, nodeId);
    }
}
