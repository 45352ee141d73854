package io.jenkins.plugins.dbt.core.lineage;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import java.time.Instant;

/**
 * What became of a node in one run.
 *
 * @param status dbt's own word for it
 */
public record Latest(
        long run,
        String status,
        @CheckForNull Instant startedAt,
        @CheckForNull Long durationMs,
        @CheckForNull Long rowsAffected) {

    public static Latest of(long run, NodeResult result) {
        return new Latest(run, result.status(), result.startedAt(), result.durationMs(), result.rowsAffected());
    }

    public Outcome outcome() {
        return Outcome.of(status);
    }
}
