package io.jenkins.plugins.dbt.core.ledger;

import java.io.IOException;
import java.io.Serial;
import java.sql.SQLException;
import org.sqlite.SQLiteErrorCode;

/** The ledger could not be opened, read or written. Nothing of the transaction at hand was stored. */
public final class LedgerException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1L;

    /** What is wrong, as far as that decides what an administrator has to do. */
    public enum Fault {
        DAMAGED,
        /** Another process has the file. */
        LOCKED,
        /** A later version of the plugin wrote the file. */
        NEWER,
        /** The disk is full, read-only or failing. */
        DISK,
        OTHER;

        private static Fault of(Exception cause) {
            if (!(cause instanceof SQLException refusal)) {
                return cause instanceof IOException ? DISK : OTHER;
            }
            return switch (SQLiteErrorCode.getErrorCode(refusal.getErrorCode())) {
                case SQLITE_CORRUPT, SQLITE_NOTADB -> DAMAGED;
                case SQLITE_BUSY -> LOCKED;
                case SQLITE_FULL, SQLITE_IOERR, SQLITE_READONLY, SQLITE_CANTOPEN -> DISK;
                default -> OTHER;
            };
        }
    }

    private final Fault fault;

    public LedgerException(Fault fault, String message) {
        super(message);
        this.fault = fault;
    }

    public LedgerException(String message) {
        this(Fault.OTHER, message);
    }

    LedgerException(String message, Exception cause) {
        super(message, cause);
        fault = Fault.of(cause);
    }

    public Fault fault() {
        return fault;
    }

    /** The same failure, with the stack of the current thread. */
    public LedgerException again() {
        return new LedgerException(fault, getMessage());
    }
}
