package io.jenkins.plugins.dbt.core.ledger;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.run.Change;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Invocations;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.run.Stop;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes runs. {@link RunFinder} and {@link RunSearch} read them. */
public final class RunTable {
    private static final int MAX_TEXT = 8_000;

    private final Database database;

    RunTable(Database database) {
        this.database = database;
    }

    /** Adds a job's next run, which waits for its slot. */
    public long schedule(NewRun run) {
        return insert(run, RunStatus.SCHEDULED, null);
    }

    /** Adds a run that is ready to start. */
    public long enqueue(NewRun run, Instant now) {
        return insert(run, RunStatus.QUEUED, now);
    }

    private long insert(NewRun run, RunStatus status, @CheckForNull Instant queuedAt) {
        Optional<Window> window = Optional.ofNullable(run.window());
        return database.insert(
                """
                INSERT INTO runs (job_id, status, trigger, triggered_by, rerun_of, backfill_id, slot, slot_start,
                    plan_id, command, commit_id, queued_at, parameters)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                """,
                run.jobId(),
                status,
                run.trigger(),
                run.triggeredBy(),
                run.rerunOf(),
                run.backfillId(),
                window.map(Window::end).orElse(null),
                window.map(Window::start).orElse(null),
                run.planId(),
                run.command(),
                run.commit(),
                queuedAt,
                run.parameters().isEmpty() ? null : run.parameters());
    }

    /** Queues a scheduled run, whose slot has come. */
    public void release(long id, RunTrigger trigger, Instant now) {
        move(id, RunStatus.QUEUED);
        database.update("UPDATE runs SET trigger = ?, queued_at = ? WHERE id = ?", trigger, now, id);
    }

    public void setHanded(long id, boolean handed) {
        database.update("UPDATE runs SET handed = ? WHERE id = ?", handed, id);
    }

    public void start(long id, int buildNumber, Map<String, String> parameters, Instant now) {
        move(id, RunStatus.RUNNING);
        database.update(
                "UPDATE runs SET started_at = ?, build_number = ?, parameters = ? WHERE id = ?",
                now,
                buildNumber,
                parameters.isEmpty() ? null : parameters,
                id);
    }

    /** Keeps a reason or an error that was given earlier: the first cause is the real one. */
    public void finish(long id, RunStatus status, @CheckForNull String why, Instant now) {
        move(id, status);
        explain(id, status, why);
        database.update("""
                UPDATE runs SET finished_at = ?1, listed_until = ?1, error = iif(status = 'success', NULL, error)
                WHERE id = ?2
                """, now, id);
    }

    /** Notes why the run is going to end with the given status, unless that is known already. */
    public void explain(long id, RunStatus status, @CheckForNull String why) {
        String column = status == RunStatus.SKIPPED || status == RunStatus.CANCELLED ? "reason" : "error";
        database.update(
                "UPDATE runs SET %1$s = coalesce(%1$s, substr(?, 1, ?)) WHERE id = ?".formatted(column),
                why,
                MAX_TEXT,
                id);
    }

    public void askToStop(long id, Stop stop, String why) {
        database.update("UPDATE runs SET stop = ?, reason = NULL WHERE id = ?", stop, id);
        explain(id, stop.status(), why);
    }

    public void setWindow(long id, Window window) {
        database.update("UPDATE runs SET slot = ?, slot_start = ? WHERE id = ?", window.end(), window.start(), id);
    }

    public void setAgent(long id, String agent) {
        database.update("UPDATE runs SET agent = ? WHERE id = ?", agent, id);
    }

    /** Forgets the error of a checkout that Jenkins has since tried again. */
    public void setCommit(long id, String commit) {
        database.update(
                "UPDATE runs SET commit_id = ?, error = iif(stop IS NULL, NULL, error) WHERE id = ?", commit, id);
    }

    public void setChanges(long id, List<Change> changes) {
        database.update("UPDATE runs SET changes = ? WHERE id = ?", changes, id);
    }

    /** Gives the job's current plan to its waiting runs, other than those for which a person chose one. */
    public void followPlan(JobEntry job) {
        database.update("""
                UPDATE runs INDEXED BY runs_of_job_in_range SET plan_id = ?, command = ?
                WHERE job_id = ? AND status IN ('scheduled', 'queued')
                    AND trigger IN ('schedule', 'catch-up', 'backfill', 'jenkins', 'connector', 'upstream', 'new-data')
                """, job.planId(), job.command(), job.id());
    }

    /** Copies to the run what the list shows of its invocations. A run without a plan takes their commands too. */
    public void summarize(long id, Invocations invocations) {
        Totals totals = invocations.totals();
        Invocations.DbtTime time = invocations.dbtTime();
        database.update(
                """
                UPDATE runs SET dbt_ms = ?, dbt_since = ?, peak_memory = ?, rows_affected = ?, warnings = ?,
                    command = iif(plan_id IS NULL, substr(?, 1, ?), command)
                WHERE id = ?
                """,
                time.ms(),
                time.since(),
                invocations.peakMemoryBytes().orElse(null),
                totals.rowsAffected(),
                totals.warning(),
                invocations.all().stream().map(Invocation::command).distinct().collect(Collectors.joining("; ")),
                MAX_TEXT,
                id);
    }

    /** Removes the run with its invocations and deeds. */
    public void remove(long id) {
        database.update("DELETE FROM runs WHERE id = ?", id);
    }

    private void move(long id, RunStatus next) {
        List<RunStatus> from = Stream.of(RunStatus.values())
                .filter(status -> status.mayBecome(next))
                .toList();
        String sql = "UPDATE runs SET status = ? WHERE id = ? AND status IN (SELECT value FROM json_each(?))";
        if (database.update(sql, next, id, from) == 0) {
            throw new IllegalStateException("Run %d cannot become %s".formatted(id, next.word()));
        }
    }
}
