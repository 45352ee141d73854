package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.type.TypeReference;
import io.jenkins.plugins.dbt.core.run.Backfill;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Backfills. Their progress is that of their runs. */
public final class BackfillTable {
    private static final TypeReference<Map<RunStatus, Integer>> COUNTS = new TypeReference<>() {};
    private static final String SELECT = """
            SELECT *, (
                SELECT json_group_object(status, runs) FROM (
                    SELECT status, count(*) AS runs FROM runs WHERE backfill_id = b.id GROUP BY status)) AS counts
            FROM backfills b
            """;

    private final Database database;

    BackfillTable(Database database) {
        this.database = database;
    }

    public long add(long jobId, Instant from, Instant to, String person, Instant now) {
        return database.insert(
                "INSERT INTO backfills (job_id, range_from, range_to, person, created_at) VALUES (?, ?, ?, ?, ?)",
                jobId,
                from,
                to,
                person,
                now);
    }

    public Optional<Backfill> find(long id) {
        return database.first(SELECT + "WHERE id = ?", BackfillTable::read, id);
    }

    /** Those that have a run that is unfinished, or finished after the given time. */
    public List<Backfill> activeSince(Instant time) {
        return database.list(SELECT + """
                WHERE id IN (
                    SELECT backfill_id FROM runs INDEXED BY runs_in_range
                    WHERE status IN (SELECT value FROM json_each(?)) AND listed_until >= ?)
                ORDER BY id
                """, BackfillTable::read, List.of(RunStatus.values()), time);
    }

    public void removeUnused() {
        database.update("DELETE FROM backfills WHERE NOT EXISTS (SELECT 1 FROM runs WHERE backfill_id = backfills.id)");
    }

    private static Backfill read(Row row) throws SQLException {
        return new Backfill(
                row.number("id"),
                row.number("job_id"),
                row.instant("range_from"),
                row.instant("range_to"),
                row.text("person"),
                row.instant("created_at"),
                row.json("counts", COUNTS).orElse(Map.of()));
    }
}
