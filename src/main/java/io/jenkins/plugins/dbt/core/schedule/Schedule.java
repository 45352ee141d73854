package io.jenkins.plugins.dbt.core.schedule;

/**
 * When a job runs, as a person wrote it.
 *
 * @param cron one expression on each line
 */
public record Schedule(String cron, String timeZone, CatchUp catchUp, Overlap overlap) {

    /** Reads the cron lines. The seed decides what {@code H} stands for. */
    public Timetable timetable(String seed) {
        return Timetable.parse(cron, timeZone, seed);
    }
}
