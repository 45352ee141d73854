package io.jenkins.plugins.dbt.core.invocation;

import java.time.Instant;

/**
 * An invocation that something else made, as its artifacts describe it.
 *
 * @param dbtInvocationId dbt's own id, by which a second recording of the same invocation is known
 * @param command one line for people, such as {@code dbt build --select tag:hourly}
 */
public record Recorded(
        String dbtInvocationId, String command, Instant startedAt, Instant finishedAt, InvocationResult result) {}
