package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import java.util.List;

/**
 * How an invocation ended. All text is masked.
 *
 * @param exitCode null when dbt did not run, or something else ran it
 * @param error the cause of a failure
 * @param nodes this invocation's own results, none of them still running
 * @param built false when the command builds nothing, as with {@code compile} and {@code docs generate}
 * @param graphHash null when dbt wrote no manifest
 * @param graph null when there is no hash, or the observer knows it
 * @param artifacts the names of those that the observer was given
 */
public record InvocationResult(
        Status status,
        @CheckForNull Integer exitCode,
        @CheckForNull String error,
        List<NodeResult> nodes,
        boolean built,
        @CheckForNull String dbtVersion,
        @CheckForNull Long peakMemoryBytes,
        MemoryProfile memory,
        @CheckForNull String graphHash,
        @CheckForNull Graph graph,
        List<String> artifacts) {

    /** Success means that dbt exited with 0, did the work, and was not asked to stop. */
    public enum Status {
        SUCCESS,
        FAILED,
        STOPPED
    }

    public InvocationResult {
        nodes = List.copyOf(nodes);
        artifacts = List.copyOf(artifacts);
    }

    /** The result of an invocation that ended before its command was launched. */
    public static InvocationResult withoutDbt(Status status, @CheckForNull String error) {
        return new InvocationResult(
                status, null, error, List.of(), true, null, null, MemoryProfile.EMPTY, null, null, List.of());
    }

    InvocationResult with(Status verdict, @CheckForNull String cause) {
        return new InvocationResult(
                verdict,
                exitCode,
                cause,
                nodes,
                built,
                dbtVersion,
                peakMemoryBytes,
                memory,
                graphHash,
                graph,
                artifacts);
    }
}
