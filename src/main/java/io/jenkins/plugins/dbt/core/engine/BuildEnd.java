package io.jenkins.plugins.dbt.core.engine;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.run.RunStatus;

/**
 * How a run's build ended.
 *
 * @param status what that alone would make of the run
 * @param why null for a success
 */
public record BuildEnd(RunStatus status, @CheckForNull String why) {
    public static final BuildEnd SUCCESS = new BuildEnd(RunStatus.SUCCESS, null);

    /** The build went away without saying how it ended. */
    public static final BuildEnd LOST = new BuildEnd(RunStatus.INTERRUPTED, RunStopper.SHUTDOWN_MESSAGE);

    public static BuildEnd failed(String why) {
        return new BuildEnd(RunStatus.FAILED, why);
    }

    public static BuildEnd aborted(String why) {
        return new BuildEnd(RunStatus.CANCELLED, why);
    }
}
