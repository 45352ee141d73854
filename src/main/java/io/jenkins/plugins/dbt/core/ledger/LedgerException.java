package io.jenkins.plugins.dbt.core.ledger;

import java.io.Serial;

/** The ledger could not be opened, read or written. Nothing of the transaction at hand was stored. */
public final class LedgerException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1L;

    public LedgerException(String message) {
        super(message);
    }

    LedgerException(String message, Exception cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
