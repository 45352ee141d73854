package io.jenkins.plugins.dbt.core.artifact;

import java.util.Locale;

/** What one of dbt's many statuses means for a run. */
public enum Outcome {
    OK,
    WARNING,
    ERROR,
    SKIPPED,
    RUNNING,
    /** The node was interrupted, or has a status that a newer dbt added. */
    UNKNOWN;

    /** Case does not matter, because dbt 2.0 capitalises the statuses of source freshness. */
    public static Outcome of(String status) {
        return switch (status.toLowerCase(Locale.ROOT)) {
            case "success", "pass", "no-op", "reused" -> OK;
            case "warn" -> WARNING;
            case "error", "fail", "runtime error", "partial success" -> ERROR;
            case "skipped" -> SKIPPED;
            case "started", "compiling", "executing" -> RUNNING;
            default -> UNKNOWN;
        };
    }
}
