package io.jenkins.plugins.dbt.service;

import io.jenkins.plugins.dbt.core.run.Plan;
import java.time.Duration;
import java.util.Optional;

/** A job whose commands the plugin runs by itself, and whose builds are therefore the plugin's to delete. */
public interface PlannedJob {

    Plan plan();

    Duration timeout();

    Optional<String> concurrencyGroup();
}
