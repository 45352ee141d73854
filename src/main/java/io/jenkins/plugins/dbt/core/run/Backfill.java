package io.jenkins.plugins.dbt.core.run;

import java.time.Instant;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A range of past slots that a person asked to have run.
 *
 * @param to is not included
 * @param counts how many of its runs have each status
 */
public record Backfill(
        long id, long jobId, Instant from, Instant to, String by, Instant createdAt, Map<RunStatus, Integer> counts) {

    public Backfill {
        counts = Map.copyOf(counts);
    }

    public int count(Predicate<RunStatus> statuses) {
        return counts.entrySet().stream()
                .filter(entry -> statuses.test(entry.getKey()))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }
}
