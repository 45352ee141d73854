package io.jenkins.plugins.dbt.core.process;

/** How to end a dbt process. */
public enum StopMode {
    /** SIGINT, so that dbt cancels its queries, and a kill if it still runs after the grace period. */
    GRACEFUL,
    /** Kills dbt and its children at once. */
    KILL
}
