package io.jenkins.plugins.dbt.core.api;

import java.io.Serial;

/** Ends a call with a status that neither bad input (400) nor a refusal (409) stands for. */
final class ApiException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1L;

    private final int status;

    ApiException(int status, String message) {
        super(message);
        this.status = status;
    }

    int status() {
        return status;
    }
}
