package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What the dashboard knows of a job beyond its schedule and its runs.
 *
 * @param projectId of the nearest dbt project around the job
 * @param outputs the ids of the models that the job was added for; empty for a job that was made in another way
 * @param entry the name of its entry in {@code deployment.yml}; null for a job that was made by hand
 * @param created null when nobody saw it happen
 * @param edited null until the first change
 */
public record Transformation(
        @CheckForNull Long projectId,
        List<String> outputs,
        @CheckForNull String entry,
        @CheckForNull Stamp created,
        @CheckForNull Stamp edited) {
    public static final Transformation UNKNOWN = new Transformation(null, List.of(), null, null, null);

    public static final String EDITED_IN_GIT = Texts.text("run.editedInGit");
    public static final String REMOVED_IN_GIT = Texts.text("run.removedInGit");

    /** When something was done, and by whom if that is known. */
    public record Stamp(Instant at, @CheckForNull String by) {}

    public Transformation {
        outputs = List.copyOf(outputs);
    }

    /** Only a sync can disable a job in code, and it does so when the entry is gone. */
    public boolean isRetired(JobEntry job) {
        return entry != null && job.disabled();
    }

    public Optional<String> whyNoEdit() {
        return entry == null ? Optional.empty() : Optional.of(EDITED_IN_GIT);
    }

    public Optional<String> whyNoRemoval(JobEntry job) {
        return entry == null || isRetired(job) ? Optional.empty() : Optional.of(REMOVED_IN_GIT);
    }
}
