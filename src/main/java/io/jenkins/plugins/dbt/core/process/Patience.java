package io.jenkins.plugins.dbt.core.process;

import java.io.Serializable;
import java.time.Duration;

/**
 * How long an invocation waits for others.
 *
 * @param grace from SIGINT to the kill
 * @param lease how long dbt goes on without a sign of the controller
 */
public record Patience(Duration grace, Duration lease) implements Serializable {
    public static final Patience DEFAULT = new Patience(Duration.ofSeconds(30), Duration.ofSeconds(60));
}
