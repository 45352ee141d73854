package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.Serializable;

/**
 * The settings of a job or step that become flags of each command that accepts them. Blank text counts as absent. The
 * ledger stores this as JSON, so the components keep their names.
 *
 * @param vars a map, as YAML or JSON text
 */
public record Options(
        @CheckForNull String select,
        @CheckForNull String exclude,
        @CheckForNull String selector,
        @CheckForNull String target,
        @CheckForNull String vars,
        @CheckForNull Integer threads,
        boolean fullRefresh)
        implements Serializable {

    public static final Options NONE = new Options(null, null, null, null, null, null, false);

    /** Refuses settings that dbt would reject or silently ignore. */
    public void validate() {
        throw new UnsupportedOperationException();
    }
}
