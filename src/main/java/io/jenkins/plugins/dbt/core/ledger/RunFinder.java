package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.type.TypeReference;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.run.Change;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunDetails;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.run.Stop;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The questions that the engine asks about runs. Each query names its index, since SQLite has no statistics to choose
 * by, and a wrong choice would read a job's whole history.
 */
public final class RunFinder {
    private static final TypeReference<Map<String, String>> PARAMETERS = new TypeReference<>() {};
    private static final TypeReference<List<Change>> CHANGES = new TypeReference<>() {};

    private static final Sql ANY = Sql.of("true");
    private static final int STRIDE = 200;

    private final Database database;

    RunFinder(Database database) {
        this.database = database;
    }

    public Optional<Run> run(long id) {
        return one("WHERE id = ?", id);
    }

    /** For a run that was seen a moment ago, and that only an edit of its schedule or retention can have removed. */
    public Run existing(long id) {
        return run(id).orElseThrow(() -> new BadInputException(Texts.text("ledger.runGone", id)));
    }

    public RunDetails details(long id) {
        return database.first(
                        "SELECT agent, parameters, changes FROM runs WHERE id = ?",
                        row -> new RunDetails(
                                row.text("agent"),
                                row.json("parameters", PARAMETERS).orElse(Map.of()),
                                row.json("changes", CHANGES).orElse(null)),
                        id)
                .orElse(new RunDetails(null, Map.of(), null));
    }

    /** The run that the job's schedule made for a slot. */
    public Optional<Run> firstRun(long jobId, Instant slot) {
        return one(
                "INDEXED BY first_runs WHERE job_id = ? AND slot = ? AND trigger IN ('schedule', 'catch-up')",
                jobId,
                slot);
    }

    /** For the statuses of unfinished runs, of which a job has few. */
    public List<Run> withStatus(long jobId, RunStatus status) {
        return all("INDEXED BY runs_of_job_in_range WHERE job_id = ? AND status = ? ORDER BY id", jobId, status);
    }

    /** The runs that Jenkins has: those in its queue, and those that are running. */
    public List<Run> handedOrRunning() {
        return all("INDEXED BY runs_in_range WHERE status IN ('queued', 'running') AND (handed OR status = 'running')");
    }

    /** The running runs that have used up their job's timeout, and have not been asked to stop. */
    public List<Run> overdue(Instant now) {
        return all("""
                INDEXED BY runs_in_range WHERE status = 'running' AND stop IS NULL
                    AND started_at + (SELECT timeout_ms FROM jobs WHERE jobs.id = job_id) <= ?
                """, now);
    }

    /** The job's run that Jenkins has or else is to get next. */
    public Optional<Run> front(long jobId) {
        return one("""
                INDEXED BY runs_of_job_in_range WHERE job_id = ? AND status IN ('queued', 'running')
                ORDER BY status = 'running' DESC, handed DESC, trigger IN ('rerun', 'retry', 'backfill'),
                    coalesce(slot, queued_at), id
                LIMIT 1
                """, jobId);
    }

    /** The jobs that have a queued run, and none that Jenkins has. */
    public List<Long> idleJobsWithQueuedRuns() {
        return database.list("""
                SELECT job_id FROM runs INDEXED BY runs_in_range WHERE status IN ('queued', 'running')
                GROUP BY job_id HAVING NOT max(handed OR status = 'running') ORDER BY min(id)
                """, Row::firstNumber);
    }

    /** How many of the job's slots have come and wait for their first run to start. */
    public int waitingSlots(long jobId) {
        return (int) database.number("""
                SELECT count(*) FROM runs INDEXED BY runs_of_job_in_range
                WHERE job_id = ? AND status = 'queued' AND trigger IN ('schedule', 'catch-up')
                """, jobId);
    }

    /** The successful run with the latest slot. */
    public Optional<Run> lastSuccess(long jobId) {
        return lastSuccess(jobId, Long.MAX_VALUE, ANY);
    }

    /** The successful run with the latest slot that is no later than this one. */
    public Optional<Run> lastSuccessUpTo(long jobId, Instant slot) {
        return lastSuccess(jobId, slot.toEpochMilli(), ANY);
    }

    /** Like {@link #lastSuccessUpTo}, without the slots that are only the moment at which somebody started the job. */
    public Optional<Run> lastScheduledSuccessUpTo(long jobId, Instant slot) {
        return one("""
                INDEXED BY runs_of_slot WHERE job_id = ?1 AND slot <= ?2 AND status = 'success'
                    AND (trigger = 'upstream' OR NOT EXISTS (SELECT 1 FROM runs first INDEXED BY runs_of_slot
                        WHERE job_id = ?1 AND slot = runs.slot AND trigger IN ('run-now', 'jenkins')))
                ORDER BY slot DESC, id DESC LIMIT 1
                """, jobId, slot);
    }

    /** The latest slot, no later than this one, that has a run which was not skipped. */
    public Optional<Instant> lastSlotTried(long jobId, Instant slot) {
        return one("""
                INDEXED BY runs_of_slot WHERE job_id = ? AND slot <= ? AND status <> 'skipped'
                ORDER BY slot DESC LIMIT 1
                """, jobId, slot).map(Run::slot);
    }

    /** From the first. */
    public List<Run> ofSlot(long jobId, Instant slot) {
        return all("INDEXED BY runs_of_slot WHERE job_id = ? AND slot = ? ORDER BY id", jobId, slot);
    }

    /** Whether a run is waiting or running for a slot after one time and up to another. */
    public boolean hasUnfinished(long jobId, Instant after, Instant upTo) {
        return one("""
                INDEXED BY runs_of_job_in_range WHERE job_id = ? AND status IN ('scheduled', 'queued', 'running')
                    AND slot > ? AND slot <= ? LIMIT 1
                """, jobId, after, upTo).isPresent();
    }

    /** The run of the last slot that a data schedule released, while it is waiting or running. */
    public Optional<Run> unfinishedRelease(long jobId) {
        return one("""
                INDEXED BY runs_of_job_in_range WHERE job_id = ? AND status IN ('queued', 'running')
                    AND trigger IN ('connector', 'upstream', 'new-data') LIMIT 1
                """, jobId);
    }

    /** The successful run with the latest slot, of those that left the artifact. */
    public Optional<Run> lastSuccessWith(long jobId, String artifact) {
        String left = "EXISTS (SELECT 1 FROM invocations, json_each(artifacts) WHERE run_id = runs.id AND value = ?)";
        return lastSuccess(jobId, Long.MAX_VALUE, Sql.of(left, artifact));
    }

    /** There may be none in a long history, so it goes back in strides, between which others get the ledger. */
    private Optional<Run> lastSuccess(long jobId, long latestSlot, Sql condition) {
        long upTo = latestSlot;
        while (true) {
            Optional<Long> from = database.first("""
                    SELECT slot FROM runs INDEXED BY runs_of_slot WHERE job_id = ? AND slot <= ?
                    ORDER BY slot DESC LIMIT 1 OFFSET ?
                    """, Row::firstNumber, jobId, upTo, STRIDE);
            Sql stride = Sql.of("""
                    INDEXED BY runs_of_slot WHERE job_id = ? AND slot BETWEEN ? AND ? AND status = 'success' AND ?
                    ORDER BY slot DESC, id DESC LIMIT 1
                    """, jobId, from.orElse(Long.MIN_VALUE), upTo, condition);
            Optional<Run> found = one(stride.text(), stride.values().toArray());
            if (found.isPresent() || from.isEmpty()) {
                return found;
            }
            upTo = from.get() - 1;
        }
    }

    /** The job's successful runs that finished last. */
    public List<Run> recentSuccesses(long jobId, int most) {
        return all("""
                INDEXED BY runs_of_job_in_range WHERE job_id = ? AND status = 'success'
                ORDER BY listed_until DESC LIMIT ?
                """, jobId, most);
    }

    /** Whether a run that worked on the past was going at or after a time. */
    public boolean madeUpSince(long jobId, Instant time) {
        return all(
                        """
                        INDEXED BY runs_of_job_in_range WHERE job_id = ? AND status IN (SELECT value FROM json_each(?))
                            AND listed_until >= ? AND started_at IS NOT NULL
                        """,
                        jobId,
                        Stream.of(RunStatus.values())
                                .filter(RunStatus::isFinished)
                                .toList(),
                        time)
                .stream()
                .anyMatch(run -> run.trigger().isMakingUp());
    }

    /** The statuses of all the runs of each slot in a range, whose end is not included. */
    public Map<Instant, List<RunStatus>> statusesBySlot(long jobId, Instant from, Instant to) {
        return database
                .list(
                        """
                        SELECT slot, status FROM runs INDEXED BY runs_of_slot
                        WHERE job_id = ? AND slot >= ? AND slot < ? ORDER BY slot, id
                        """,
                        row -> Map.entry(row.instant("slot"), row.choice("status", RunStatus.class)),
                        jobId,
                        from,
                        to)
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    public List<Run> unfinishedOfBackfill(long backfillId) {
        return all("INDEXED BY runs_of_backfill WHERE backfill_id = ? AND status IN ('queued', 'running')", backfillId);
    }

    /**
     * A batch of the runs that ended with a status before a time, in the order of their ends.
     *
     * @param after the last run of the batch before, or null for the first
     */
    public List<Run> finishedBefore(Instant time, RunStatus status, @CheckForNull Run after, int most) {
        return all(
                """
                INDEXED BY runs_in_range WHERE status = ? AND listed_until < ? AND (listed_until, job_id, id) > (?, ?, ?)
                ORDER BY listed_until, job_id, id LIMIT ?
                """,
                status,
                time,
                after == null ? Instant.EPOCH : after.finishedAt(),
                after == null ? 0 : after.jobId(),
                after == null ? 0 : after.id(),
                most);
    }

    private Optional<Run> one(String clauses, Object... values) {
        return all(clauses, values).stream().findFirst();
    }

    private List<Run> all(String clauses, Object... values) {
        return database.list("SELECT * FROM runs " + clauses, RunFinder::read, values);
    }

    static Run read(Row row) throws SQLException {
        return new Run(
                row.number("id"),
                row.number("job_id"),
                row.choice("status", RunStatus.class),
                row.choice("trigger", RunTrigger.class),
                row.text("triggered_by"),
                row.numberOrNull("rerun_of"),
                row.numberOrNull("backfill_id"),
                row.instantOrNull("slot"),
                row.instantOrNull("slot_start"),
                row.numberOrNull("plan_id"),
                row.text("command"),
                row.text("commit_id"),
                row.instantOrNull("queued_at"),
                row.instantOrNull("started_at"),
                row.instantOrNull("finished_at"),
                row.flag("handed"),
                row.integerOrNull("build_number"),
                row.text("stop") == null ? null : row.choice("stop", Stop.class),
                row.numberOrNull("dbt_ms"),
                row.instantOrNull("dbt_since"),
                row.numberOrNull("peak_memory"),
                row.numberOrNull("rows_affected"),
                row.integer("warnings"),
                row.text("reason"),
                row.text("error"));
    }
}
