package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.schedule.DataSchedule;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A job as the ledger knows it.
 *
 * @param pausedBy null unless the job is paused
 * @param planId null for a Pipeline or freestyle job
 * @param handledUntil every slot up to here has its first run, or is deferred
 */
public record JobEntry(
        long id,
        String key,
        String name,
        boolean deleted,
        boolean disabled,
        @CheckForNull String pausedBy,
        @CheckForNull Schedule schedule,
        @CheckForNull Long planId,
        @CheckForNull String command,
        @CheckForNull Duration timeout,
        Instant handledUntil) {

    /** Empty too for an invalid schedule, which can come only from edited XML, and which the job's page reports. */
    public Optional<Timetable> timetable() {
        try {
            return Optional.ofNullable(schedule)
                    .filter(present -> present.data() == null)
                    .map(present -> present.timetable(key));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }

    /** The job's schedule, if that is of this kind. */
    public <T extends DataSchedule> Optional<T> scheduled(Class<T> kind) {
        return Optional.ofNullable(schedule)
                .map(Schedule::data)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /** How often the job runs, whatever the kind of its schedule. */
    public Optional<String> frequency() {
        return scheduled(DataSchedule.class)
                .map(DataSchedule::inWords)
                .or(() -> timetable().map(Timetable::inWords));
    }

    /** Why no run at all can start. */
    public Optional<String> whyUnavailable() {
        if (deleted) {
            return Optional.of(Texts.text("run.jobDeleted"));
        }
        return disabled ? Optional.of(Texts.text("run.jobDisabled")) : Optional.empty();
    }

    /** Why slots do not run. */
    public Optional<String> whyHalted() {
        return whyUnavailable()
                .or(() -> Optional.ofNullable(pausedBy).map(person -> Texts.text("run.jobPaused", person)));
    }
}
