package io.jenkins.plugins.dbt.core;

import java.io.Serial;

/** Refuses something that a person typed or sent. The message names the cause and is shown to them as it is. */
public final class BadInputException extends IllegalArgumentException {
    @Serial
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message);
    }
}
