package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import java.io.Serializable;

/** Something that dbt's log said, masked and cut down to what the plugin uses. */
sealed interface Event extends Serializable {

    record Began(String invocationId, String dbtVersion) implements Event {}

    /** How many nodes will run, not counting hooks. */
    record Selected(int nodes) implements Event {}

    /** A node, or one batch of a microbatch model, started or finished. */
    record NodeChanged(NodeResult node) implements Event {}

    /** A criterion of {@code --select} or {@code --exclude} matched no node of any type. */
    record Unmatched(String criterion) implements Event {}

    /** An error that belongs to no node. */
    record Failed(String message) implements Event {}

    /** The high-water mark of dbt's own process. */
    record PeakMemory(long bytes) implements Event {}
}
