package io.jenkins.plugins.dbt.core.schedule;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import java.time.Duration;
import java.util.List;

/**
 * Runs a job when its connectors have synced.
 *
 * @param connectors names or ids; empty for those of the job's lineage
 * @param quietPeriod how long no further sync must have come; may be zero
 * @param longestWait from the first sync, after which the job runs whatever is missing; null for no limit
 */
public record Integrated(
        List<String> connectors,
        WaitFor waitFor,
        Duration quietPeriod,
        @CheckForNull Duration longestWait) implements DataSchedule {

    public Integrated {
        connectors = List.copyOf(Names.clean(connectors, "connectors"));
    }

    /** Waits for all of them, and then no longer. */
    public static Integrated of(List<String> connectors) {
        return new Integrated(connectors, WaitFor.ALL, Duration.ZERO, null);
    }

    @Override
    public String inWords() {
        boolean one = waitFor == WaitFor.ANY || connectors.size() == 1;
        if (connectors.isEmpty()) {
            return one ? Texts.text("schedule.whenAnyConnector") : Texts.text("schedule.whenAllConnectors");
        }
        String names = waitFor.join(connectors);
        return one ? Texts.text("schedule.whenOneSynced", names) : Texts.text("schedule.whenAllSynced", names);
    }
}
