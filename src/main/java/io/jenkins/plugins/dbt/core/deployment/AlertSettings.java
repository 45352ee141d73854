package io.jenkins.plugins.dbt.core.deployment;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.AlertPolicy;
import io.jenkins.plugins.dbt.core.alert.ChannelNames;
import java.util.List;
import java.util.function.Function;

/**
 * The {@code alerts} of an entry, checked and as written. Text that is absent is null.
 *
 * @param channels the names, with commas between them, of channels that a person has set up in Jenkins
 */
public record AlertSettings(
        @CheckForNull String channels,
        @CheckForNull String quietFor,
        @CheckForNull String overdueAfter,
        int retries,
        @CheckForNull String retryDelay,
        boolean warnings,
        boolean staleSources) {

    static AlertSettings read(Section alerts) {
        return new AlertSettings(
                alerts.get("channels").map(AlertSettings::channels).orElse(null),
                checked(alerts, "quietFor", AlertPolicy::quietFor),
                checked(alerts, "overdueAfter", AlertPolicy::overdueAfter),
                alerts.get("retries")
                        .map(value -> value.as(AlertSettings::retries))
                        .orElse(0),
                checked(alerts, "retryDelay", AlertPolicy::retryDelay),
                alerts.get("warnings").filter(Value::flag).isPresent(),
                alerts.get("staleSources").filter(Value::flag).isPresent());
    }

    private static String channels(Value value) {
        List<String> names = value.oneOrMore(ScheduleReader.MOST_ITEMS).stream()
                .map(Value::text)
                .toList();
        String text = names.isEmpty() ? ChannelNames.NONE : String.join(", ", names);
        value.checked(() -> ChannelNames.parse(text));
        return text;
    }

    private static int retries(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new BadInputException(Texts.text("deployment.job.retriesNotANumber"));
        }
        return AlertPolicy.retries(Integer.parseInt(text));
    }

    @CheckForNull
    private static String checked(Section alerts, String key, Function<String, ?> parser) {
        alerts.get(key).ifPresent(value -> value.as(parser));
        return alerts.get(key).map(Value::text).orElse(null);
    }
}
