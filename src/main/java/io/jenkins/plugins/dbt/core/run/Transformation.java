package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.time.Instant;
import java.util.List;

/**
 * What the dashboard knows of a job beyond its schedule and its runs.
 *
 * @param projectId of the nearest dbt project around the job
 * @param outputs the ids of the models that the job was added for; empty for a job that was made in another way
 * @param created null when nobody saw it happen
 * @param edited null until the first change
 */
public record Transformation(
        @CheckForNull Long projectId,
        List<String> outputs,
        @CheckForNull Stamp created,
        @CheckForNull Stamp edited) {
    public static final Transformation UNKNOWN = new Transformation(null, List.of(), null, null);

    /** When something was done, and by whom if that is known. */
    public record Stamp(Instant at, @CheckForNull String by) {}

    public Transformation {
        outputs = List.copyOf(outputs);
    }
}
