package io.jenkins.plugins.dbt.core.run;

import io.jenkins.plugins.dbt.core.Worded;

/** Where a run is in its life. */
public enum RunStatus implements Worded {
    SCHEDULED,
    QUEUED,
    RUNNING,
    SUCCESS,
    FAILED,
    CANCELLED,
    INTERRUPTED,
    SKIPPED;

    public boolean isFinished() {
        return this != SCHEDULED && this != QUEUED && this != RUNNING;
    }

    /** Whether the run was meant to do its work and did not. A skipped run was not meant to. */
    public boolean isFailure() {
        return this == FAILED || this == CANCELLED || this == INTERRUPTED;
    }

    public boolean mayBecome(RunStatus next) {
        return switch (this) {
            case SCHEDULED -> next == QUEUED || next == SKIPPED;
            case QUEUED -> next == RUNNING || next == SKIPPED || next == CANCELLED || next == FAILED;
            case RUNNING -> next.isFinished();
            default -> false;
        };
    }
}
