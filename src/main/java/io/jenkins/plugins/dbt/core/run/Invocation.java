package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import java.time.Instant;
import java.util.List;

/**
 * One dbt process of a run.
 *
 * @param number counts from 1 within the run
 * @param task invocations with the same task are attempts at the same work
 * @param startedAt null until dbt's own process is launched, so for ever if that never happens
 * @param built false when the command builds nothing, as with {@code docs generate}
 */
public record Invocation(
        long id,
        long runId,
        int number,
        String task,
        String command,
        Status status,
        @CheckForNull Instant startedAt,
        @CheckForNull Instant finishedAt,
        @CheckForNull Integer exitCode,
        @CheckForNull String dbtVersion,
        boolean built,
        @CheckForNull Integer totalNodes,
        @CheckForNull Long peakMemoryBytes,
        @CheckForNull String graphHash,
        @CheckForNull String error,
        Totals totals,
        List<String> artifacts,
        MemoryProfile memory) {

    /** Begins the task of an invocation that was made from artifacts. */
    public static final String RECORDED = "recorded ";

    public enum Status implements Worded {
        RUNNING,
        SUCCESS,
        FAILED,
        STOPPED
    }

    public Invocation {
        artifacts = List.copyOf(artifacts);
    }

    /** Whether something else than the plugin ran dbt. */
    public boolean isRecorded() {
        return task.startsWith(RECORDED);
    }

    /** Whether this is a further attempt at the other's work, as opposed to the same command running beside it. */
    boolean supersedes(Invocation other) {
        boolean overlapped = other.status == Status.RUNNING
                || startedAt != null && other.finishedAt != null && startedAt.isBefore(other.finishedAt);
        return number > other.number && task.equals(other.task) && !overlapped;
    }
}
