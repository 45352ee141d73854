package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.Worded;

/** What becomes of a slot that comes while the job's previous run is still going. */
public enum Overlap implements Worded {
    QUEUE,
    SKIP
}
