package io.jenkins.plugins.dbt.core.lineage;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.util.List;

/**
 * What a reader asks to see of a scope.
 *
 * @param focus only this node and what is upstream and downstream of it
 * @param depth the most steps from the focus, or from the outputs when there is none
 * @param connectors only what is downstream of these, unless there are none
 * @param stale only the failed nodes and those that are stale, also outside the scope
 * @param limit a graph with more nodes than this is folded
 * @param unfolded the folds to open, in order: {@code +ID} for parents and {@code ID+} for children
 */
public record View(
        @CheckForNull String focus,
        @CheckForNull Integer depth,
        List<String> connectors,
        boolean stale,
        int limit,
        List<String> unfolded) {

    public static final int DEFAULT_LIMIT = 80;

    /** No view has more, whatever is unfolded, so that laying it out and drawing it take no noticeable time. */
    public static final int MOST_NODES = 400;

    public View {
        connectors = List.copyOf(connectors);
        unfolded = List.copyOf(unfolded);
    }
}
