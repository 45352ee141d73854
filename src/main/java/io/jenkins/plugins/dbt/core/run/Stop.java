package io.jenkins.plugins.dbt.core.run;

import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.process.StopMode;

/** Why a running run was asked to stop. It is stored before the build is interrupted, and decides how the run ends. */
public enum Stop implements Worded {
    CANCEL(RunStatus.CANCELLED),
    SKIP(RunStatus.SKIPPED),
    TIMEOUT(RunStatus.FAILED),
    SHUTDOWN(RunStatus.INTERRUPTED);

    private final RunStatus status;

    Stop(RunStatus status) {
        this.status = status;
    }

    public RunStatus status() {
        return status;
    }

    public StopMode mode() {
        return this == SKIP ? StopMode.KILL : StopMode.GRACEFUL;
    }
}
