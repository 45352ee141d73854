package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.util.List;
import java.util.Map;

/**
 * What only a run's own page and its build need.
 *
 * @param parameters the build's parameters, without secret ones
 * @param changes the commits since the last success, or null when nobody looked
 */
public record RunDetails(
        @CheckForNull String agent,
        Map<String, String> parameters,
        @CheckForNull List<Change> changes) {

    public RunDetails {
        parameters = Map.copyOf(parameters);
        changes = changes == null ? null : List.copyOf(changes);
    }
}
