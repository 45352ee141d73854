package io.jenkins.plugins.dbt.core.ledger;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes what a restored ledger has missed. That is history, and goes round the transitions of a run. */
public final class RecoveryTable {
    private final Database database;

    RecoveryTable(Database database) {
        this.database = database;
    }

    /** The time of the snapshot, if the ledger came from one and has not been brought up to date. */
    public Optional<Instant> since() {
        return database.first("SELECT since FROM recovery", row -> row.instant("since"));
    }

    void demand(Instant since) {
        database.update("INSERT INTO recovery (since) VALUES (?)", since);
    }

    public void done() {
        database.update("DELETE FROM recovery");
    }

    /** The last build that the ledger has seen the end of, with none before it still running. 0 if there is none. */
    public long lastSettledBuild(long jobId) {
        return database.number("""
                SELECT coalesce(min(iif(status = 'running', build_number - 1, NULL)), max(build_number))
                FROM runs WHERE job_id = ?
                """, jobId);
    }

    /** Adds a run under the number that it had, unless the ledger has that run. */
    public void add(long id, NewRun run, Instant queuedAt) {
        database.update(
                """
                INSERT INTO runs (id, job_id, status, trigger, triggered_by, plan_id, command, queued_at, slot)
                VALUES (?, ?, 'queued', ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING
                """,
                id,
                run.jobId(),
                run.trigger(),
                run.triggeredBy(),
                run.planId(),
                run.command(),
                queuedAt,
                Optional.ofNullable(run.window()).map(Window::end).orElse(null));
    }

    /** Gives a run what its build knows of its start. */
    public void start(long id, NewRun run, int buildNumber, Instant at) {
        Optional<Window> window = Optional.ofNullable(run.window());
        database.update(
                """
                UPDATE runs SET status = 'running', trigger = ?1, slot = ?2, slot_start = ?3, parameters = ?4,
                    build_number = ?5, started_at = ?6, queued_at = coalesce(queued_at, ?6),
                    commit_id = coalesce(?8, commit_id)
                WHERE id = ?7
                """,
                run.trigger(),
                window.map(Window::end).orElse(null),
                window.map(Window::start).orElse(null),
                run.parameters().isEmpty() ? null : run.parameters(),
                buildNumber,
                at,
                id,
                run.commit());
    }

    public void end(long id, RunStatus status, String reason, @CheckForNull String error, Instant at) {
        database.update("""
                UPDATE runs SET status = ?1, reason = ?2, error = ?3, finished_at = ?4, listed_until = ?4, stop = NULL
                WHERE id = ?5
                """, status, reason, error, at, id);
    }

    /** The runs that wait for their turn, of all jobs. */
    public List<Long> waiting() {
        return database.list("SELECT id FROM runs WHERE status = 'queued'", Row::firstNumber);
    }
}
