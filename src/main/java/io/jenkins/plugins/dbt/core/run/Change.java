package io.jenkins.plugins.dbt.core.run;

import java.io.Serializable;
import java.time.Instant;

/**
 * A commit that a run has and an earlier one had not.
 *
 * @param message the commit's subject
 */
public record Change(String commit, String author, String message, Instant at) implements Serializable {}
