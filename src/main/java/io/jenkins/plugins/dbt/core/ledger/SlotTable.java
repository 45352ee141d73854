package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.command.Window;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Slots that have no run: those deferred behind a backlog, and those that succeeded before retention removed it. */
public final class SlotTable {

    /** The slots {@code first}, {@code first + step} and so on up to {@code last}, in milliseconds. */
    private record Span(long first, long last, long step) {
        static Span read(Row row) throws SQLException {
            return new Span(row.number("first_slot"), row.number("last_slot"), row.number("step"));
        }

        boolean holds(long slot) {
            return slot == first || slot > first && slot <= last && (slot - first) % step == 0;
        }

        boolean continuesWith(long slot) {
            return first == last || slot == last + step;
        }
    }

    private final Database database;

    SlotTable(Database database) {
        this.database = database;
    }

    public void defer(long jobId, Window window) {
        database.update(
                "INSERT INTO deferred_slots (job_id, slot, slot_start) VALUES (?, ?, ?)",
                jobId,
                window.end(),
                window.start());
    }

    /** Removes the oldest deferred slots of a job, and gives them. */
    public List<Window> takeDeferred(long jobId, int most) {
        return database.transaction(() -> {
            List<Window> oldest = database.list(
                    "SELECT * FROM deferred_slots WHERE job_id = ? ORDER BY slot LIMIT ?",
                    row -> new Window(row.instant("slot_start"), row.instant("slot")),
                    jobId,
                    most);
            if (!oldest.isEmpty()) {
                Instant newest = oldest.get(oldest.size() - 1).end();
                database.update("DELETE FROM deferred_slots WHERE job_id = ? AND slot <= ?", jobId, newest);
            }
            return oldest;
        });
    }

    public List<Instant> deferred(long jobId) {
        return database.list("SELECT slot FROM deferred_slots WHERE job_id = ?", row -> row.instant("slot"), jobId);
    }

    public boolean hasDeferred(long jobId) {
        return database.number("SELECT 1 FROM deferred_slots WHERE job_id = ? LIMIT 1", jobId) == 1;
    }

    public List<Long> jobsWithDeferred() {
        return database.list("SELECT DISTINCT job_id FROM deferred_slots", Row::firstNumber);
    }

    /** How many slots each job has deferred, for the jobs that have any. */
    public Map<Long, Long> deferredCounts() {
        return database
                .list(
                        "SELECT job_id, count(*) AS slots FROM deferred_slots GROUP BY job_id",
                        row -> Map.entry(row.number("job_id"), row.number("slots")))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Evenly spaced slots that are remembered in order share one row. */
    public void rememberSuccess(long jobId, Instant slot) {
        long at = slot.toEpochMilli();
        Optional<Span> before = database.first(
                "SELECT * FROM succeeded_spans WHERE job_id = ? AND first_slot <= ? ORDER BY first_slot DESC LIMIT 1",
                Span::read,
                jobId,
                at);
        if (before.filter(span -> span.holds(at)).isPresent()) {
            return;
        }
        Span span = before.filter(one -> one.continuesWith(at))
                .map(one -> new Span(one.first(), at, at - one.last()))
                .orElse(new Span(at, at, 0));
        database.update(
                "REPLACE INTO succeeded_spans (job_id, first_slot, last_slot, step) VALUES (?, ?, ?, ?)",
                jobId,
                span.first(),
                span.last(),
                span.step());
    }

    /** Tells, for the slots of a range, which were {@linkplain #rememberSuccess remembered}. */
    public Predicate<Instant> rememberedSuccesses(long jobId, Instant from, Instant to) {
        List<Span> spans = database.list(
                "SELECT * FROM succeeded_spans WHERE job_id = ? AND first_slot < ? AND last_slot >= ?",
                Span::read,
                jobId,
                to,
                from);
        return slot -> spans.stream().anyMatch(span -> span.holds(slot.toEpochMilli()));
    }
}
