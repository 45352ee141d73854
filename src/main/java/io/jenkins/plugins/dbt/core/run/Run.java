package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Window;
import java.time.Instant;
import java.util.Optional;

/**
 * One attempt at a job for a slot, or a manual run without one.
 *
 * @param triggeredBy the person, or Jenkins' description of the cause
 * @param slot null for a manual run, and until the start where that is the slot
 * @param commit before the start, the commit that the run must use; after the checkout, the one that it does use
 * @param handed whether Jenkins' queue has been given this run
 * @param dbtMs how long dbt has run, not counting the time since {@code dbtSince}
 * @param dbtSince set while dbt is running
 * @param reason why the run was skipped or cancelled
 */
public record Run(
        long id,
        long jobId,
        RunStatus status,
        RunTrigger trigger,
        @CheckForNull String triggeredBy,
        @CheckForNull Long rerunOf,
        @CheckForNull Long backfillId,
        @CheckForNull Instant slot,
        @CheckForNull Instant slotStart,
        @CheckForNull Long planId,
        @CheckForNull String command,
        @CheckForNull String commit,
        @CheckForNull Instant queuedAt,
        @CheckForNull Instant startedAt,
        @CheckForNull Instant finishedAt,
        boolean handed,
        @CheckForNull Integer buildNumber,
        @CheckForNull Stop stop,
        @CheckForNull Long dbtMs,
        @CheckForNull Instant dbtSince,
        @CheckForNull Long peakMemoryBytes,
        @CheckForNull Long rowsAffected,
        int warnings,
        @CheckForNull String reason,
        @CheckForNull String error) {

    public Optional<Window> window() {
        return Optional.ofNullable(slot).map(end -> new Window(slotStart, end));
    }
}
