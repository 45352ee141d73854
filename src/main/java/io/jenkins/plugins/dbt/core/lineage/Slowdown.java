package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.artifact.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Tells a build that took much longer than the node usually does. */
public final class Slowdown {
    private static final int LEAST_BUILDS = 3;
    private static final int MOST_BUILDS = 10;
    private static final int FACTOR = 2;

    /** A view that takes 90 ms and not 30 is of no interest. */
    private static final long LEAST_EXCESS_MS = 1_000;

    private Slowdown() {}

    /**
     * The usual duration, if the last of these results was much slower: the median of the successes just before it.
     *
     * @param results of one node, oldest first
     */
    public static Optional<Long> usualMs(List<Latest> results) {
        List<Long> earlier = successes(results.subList(0, results.size() - 1));
        List<Long> last = successes(results.subList(results.size() - 1, results.size()));
        if (last.isEmpty() || earlier.size() < LEAST_BUILDS) {
            return Optional.empty();
        }
        List<Long> recent = earlier.stream()
                .skip(Math.max(0, earlier.size() - MOST_BUILDS))
                .sorted()
                .toList();
        long ms = last.get(0);
        return Optional.of(recent.get(recent.size() / 2))
                .filter(usual -> ms >= FACTOR * usual && ms - usual >= LEAST_EXCESS_MS);
    }

    private static List<Long> successes(List<Latest> results) {
        return results.stream()
                .filter(result -> result.outcome() == Outcome.OK)
                .map(Latest::durationMs)
                .filter(Objects::nonNull)
                .toList();
    }
}
