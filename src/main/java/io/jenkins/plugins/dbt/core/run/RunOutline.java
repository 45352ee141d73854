package io.jenkins.plugins.dbt.core.run;

import java.time.Instant;

/** The little of a finished run that the dashboard shows. */
public record RunOutline(long id, RunStatus status, Instant finishedAt) {}
