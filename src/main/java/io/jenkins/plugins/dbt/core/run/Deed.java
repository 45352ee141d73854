package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Worded;
import java.time.Instant;

/**
 * Something that a person did to a run.
 *
 * @param run the new run that a rerun or retry made
 */
public record Deed(
        Instant at, Kind action, String by, @CheckForNull Long run) {

    public enum Kind implements Worded {
        START,
        CANCEL,
        SKIP,
        RERUN,
        RETRY
    }
}
