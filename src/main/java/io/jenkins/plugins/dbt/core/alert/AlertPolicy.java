package io.jenkins.plugins.dbt.core.alert;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import java.time.Duration;

/**
 * When a job alerts.
 *
 * @param quietFor how long the same alert is not sent again
 * @param overdueAfter how long after a slot a success is due; null if the job is never overdue
 * @param retries how often a failed run is retried before it alerts
 */
public record AlertPolicy(
        Duration quietFor,
        @CheckForNull Duration overdueAfter,
        int retries,
        Duration retryDelay,
        boolean warnings,
        boolean staleSources) {

    public static final String DEFAULT_QUIET_FOR = "6h";
    public static final String DEFAULT_RETRY_DELAY = "1m";
    public static final int MOST_RETRIES = 10;
    public static final AlertPolicy DEFAULT =
            new AlertPolicy(quietFor(DEFAULT_QUIET_FOR), null, 0, retryDelay(DEFAULT_RETRY_DELAY), false, false);

    public static Duration quietFor(String text) {
        return Durations.parse(text, Texts.text("alert.setting.quietFor"));
    }

    public static Duration overdueAfter(String text) {
        return Durations.parse(text, Texts.text("alert.setting.overdueAfter"));
    }

    public static Duration retryDelay(String text) {
        return Durations.parse(text, Texts.text("alert.setting.retryDelay"));
    }

    public static int retries(int count) {
        if (count < 0 || count > MOST_RETRIES) {
            throw new BadInputException(Texts.text("alert.badRetries", count, MOST_RETRIES));
        }
        return count;
    }
}
