package io.jenkins.plugins.dbt.core.engine;

import java.io.Serial;

/** A well-formed request that the state of a run or job does not allow. The message is shown as it is. */
public final class RefusedException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1L;

    public RefusedException(String message) {
        super(message);
    }
}
