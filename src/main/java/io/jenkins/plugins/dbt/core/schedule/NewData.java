package io.jenkins.plugins.dbt.core.schedule;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.sql.Name;
import io.jenkins.plugins.dbt.core.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * Runs a job when one of its trigger tables has new rows.
 *
 * @param tables like {@code schema.table}, as a person wrote them
 * @param column whose newest value a poll reads
 * @param pollEvery null if only events tell of new rows
 */
public record NewData(
        List<String> tables, String column, @CheckForNull Duration pollEvery) implements DataSchedule {
    public static final String DEFAULT_COLUMN = "_fivetran_synced";
    public static final Duration DEFAULT_POLL = Duration.ofMinutes(5);

    static final String NEVER = "never";

    private static final Duration SHORTEST_POLL = Duration.ofSeconds(10);

    /** A blank column is the default one. */
    public NewData {
        tables = List.copyOf(Names.clean(tables, "tables"));
        String named = Names.clean(column, "column");
        column = named.isEmpty() ? DEFAULT_COLUMN : named;
        tables.forEach(TableName::parse);
        Name.parse(column);
        if (pollEvery != null && pollEvery.compareTo(SHORTEST_POLL) < 0) {
            throw new BadInputException(
                    Texts.text("schedule.pollTooOften", Durations.format(pollEvery), Durations.format(SHORTEST_POLL)));
        }
    }

    /** Reads the settings as a person wrote them. One that is null has its default. */
    public static NewData parse(List<String> tables, @CheckForNull String column, @CheckForNull String pollEvery) {
        String named = Objects.requireNonNullElse(column, "");
        if (pollEvery == null) {
            return new NewData(tables, named, DEFAULT_POLL);
        }
        return new NewData(
                tables, named, pollEvery.equalsIgnoreCase(NEVER) ? null : Durations.parse(pollEvery, "pollEvery"));
    }

    @Override
    public String inWords() {
        return Texts.text("schedule.whenNewRows", WaitFor.ANY.join(tables));
    }
}
