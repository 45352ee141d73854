package io.jenkins.plugins.dbt.service;

import hudson.model.Job;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import java.util.Optional;

/** A trigger that gives its job slots. It holds configuration only: the engine keeps the time. */
public interface ScheduleSource {

    Optional<Schedule> scheduleOf(Job<?, ?> job);
}
