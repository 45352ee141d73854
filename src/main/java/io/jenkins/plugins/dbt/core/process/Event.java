package io.jenkins.plugins.dbt.core.process;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Something that dbt's log said, masked and cut down to what the plugin uses. */
public sealed interface Event extends Serializable {

    record Began(String invocationId, String dbtVersion) implements Event {}

    /** How many nodes will run, not counting hooks. */
    record Selected(int nodes) implements Event {}

    /** A node, or one batch of a microbatch model, started or finished. */
    record NodeChanged(NodeResult node) implements Event {}

    /** Before 1.9 dbt names only the kind of a hook that failed, {@code on-run-start} or {@code on-run-end}. */
    record HookFailed(String kind, String message) implements Event {}

    /** A criterion of {@code --select} or {@code --exclude} matched no node of any type. */
    record Unmatched(String criterion) implements Event {}

    /** An error that belongs to no node. */
    record Failed(String message, @CheckForNull Instant at) implements Event {}

    /** An error of dbt 2.0, whose log does not say whether it belongs to a node. */
    record Complained(String message) implements Event {}

    /**
     * The statements of a SQL task that are about to run.
     *
     * @param commits by the id of each, in order, the id of the one that commits it
     */
    record StatementsPlanned(Map<String, String> commits) implements Event {
        public StatementsPlanned {
            commits = Collections.unmodifiableMap(new LinkedHashMap<>(commits));
        }
    }

    /** A SQL task has done all that it was to do. */
    record StatementsEnded() implements Event {}

    /** The high-water mark of dbt's own process. */
    record PeakMemory(long bytes) implements Event {}
}
