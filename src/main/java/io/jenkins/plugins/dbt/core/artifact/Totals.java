package io.jenkins.plugins.dbt.core.artifact;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.Serializable;
import java.util.Collection;

/**
 * Node results, counted by outcome.
 *
 * @param rowsAffected null when no node reported rows; tests are left out, as some adapters report a row for each
 */
public record Totals(
        int ok,
        int warning,
        int error,
        int skipped,
        int running,
        int unknown,
        @CheckForNull Long rowsAffected) implements Serializable {

    public static Totals of(Collection<NodeResult> nodes) {
        int[] counts = new int[Outcome.values().length];
        nodes.forEach(node -> counts[node.outcome().ordinal()]++);
        Long rows = nodes.stream()
                .filter(node -> node.rowsAffected() != null && !NodeIds.isTest(node.id()))
                .map(NodeResult::rowsAffected)
                .reduce(Long::sum)
                .orElse(null);
        return new Totals(
                counts[Outcome.OK.ordinal()],
                counts[Outcome.WARNING.ordinal()],
                counts[Outcome.ERROR.ordinal()],
                counts[Outcome.SKIPPED.ordinal()],
                counts[Outcome.RUNNING.ordinal()],
                counts[Outcome.UNKNOWN.ordinal()],
                rows);
    }
}
