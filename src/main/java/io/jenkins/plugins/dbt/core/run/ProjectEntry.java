package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.time.Instant;
import java.util.Map;

/**
 * A dbt project as the ledger knows it.
 *
 * @param name the full name, with its folders
 * @param connectors by the name of a source, or by {@code source.table}
 * @param graphHash of the last graph that Save &amp; Test could read, which it did at {@code graphAt}
 * @param graphProblem why a later Save &amp; Test left no graph
 */
public record ProjectEntry(
        long id,
        String name,
        Map<String, String> connectors,
        @CheckForNull String graphHash,
        @CheckForNull Instant graphAt,
        @CheckForNull String graphProblem) {
    public ProjectEntry {
        connectors = Map.copyOf(connectors);
    }
}
