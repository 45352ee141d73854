package io.jenkins.plugins.dbt.core.sharing;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Enforces the limit on dbt runs and concurrency groups, and keeps apart the runs of a project that share models.
 * Claims live in memory only: they belong to running threads, and end with them.
 */
public final class Admission {

    /**
     * The wish of a run to use dbt.
     *
     * @param part tells apart the calls of one run, which count once for the limit but exclude each other in a group
     * @param footprint null outside a dbt project
     */
    public record Claim(
            long runId,
            String part,
            @CheckForNull String group,
            @CheckForNull Footprint footprint) {
        public Claim(long runId, String part, @CheckForNull String group) {
            this(runId, part, group, null);
        }

        Optional<String> clashWith(Claim other) {
            return footprint == null || other.footprint == null || runId == other.runId
                    ? Optional.empty()
                    : footprint.clashWith(other.footprint, other.runId);
        }

        private boolean replaces(Claim other) {
            return runId == other.runId && part.equals(other.part) && !equals(other);
        }
    }

    private final List<Claim> held = new ArrayList<>();

    /** Claims in {@link #acquire}, which go in the order of their coming. */
    private final List<Claim> waiting = new ArrayList<>();

    private int limit;

    /** 0 is no limit. */
    public synchronized void setLimit(int runs) {
        limit = runs;
        notifyAll();
    }

    /**
     * What keeps a claim from being granted now.
     *
     * @param starting claims that are not held yet, but are about to be
     */
    public synchronized Optional<String> obstacle(Claim claim, Collection<Claim> starting) {
        if (held.contains(claim)) {
            return Optional.empty();
        }
        List<Claim> ahead = new ArrayList<>(held);
        starting.stream().filter(other -> !other.equals(claim)).forEach(ahead::add);
        waiting.stream().takeWhile(other -> !other.equals(claim)).forEach(earlier -> {
            if (conflict(earlier, ahead).isEmpty() || claim.clashWith(earlier).isPresent()) {
                ahead.add(earlier);
            }
        });
        return conflict(claim, ahead);
    }

    private Optional<String> conflict(Claim claim, List<Claim> ahead) {
        String group = claim.group();
        Set<Long> runs = ahead.stream().map(Claim::runId).collect(Collectors.toSet());
        boolean full = limit > 0 && runs.size() >= limit && !runs.contains(claim.runId());
        if (group != null && ahead.stream().anyMatch(other -> group.equals(other.group()))) {
            return Optional.of(Texts.text("sharing.waiting.group", group));
        }
        Optional<String> clash =
                ahead.stream().flatMap(other -> claim.clashWith(other).stream()).findFirst();
        return full && clash.isEmpty() ? Optional.of(Texts.text("sharing.waiting.limit", limit)) : clash;
    }

    /** Whether anything could ever be in the claim's way under the present limit. */
    public synchronized boolean restricts(Claim claim) {
        return limit > 0 || claim.group() != null || claim.footprint() != null;
    }

    /** Grants the claim if nothing is in its way. */
    public synchronized boolean tryAcquire(Claim claim) {
        boolean free = obstacle(claim, List.of()).isEmpty();
        if (free && !held.contains(claim)) {
            held.add(claim);
        }
        return free;
    }

    /**
     * Waits until the claim is granted, which it may be already. An earlier form of it is given up first, so that two
     * runs that both turn out to need more never wait for each other.
     *
     * @param onWait is told once what the claim waits for
     */
    public void acquire(Claim claim, Consumer<String> onWait) throws InterruptedException {
        release(claim::replaces);
        obstacle(claim, List.of()).ifPresent(onWait);
        synchronized (this) {
            waiting.add(claim);
            try {
                while (!tryAcquire(claim)) {
                    wait();
                }
            } finally {
                waiting.remove(claim);
                notifyAll();
            }
        }
    }

    /** What a run that has started is waiting for. */
    public synchronized Optional<String> obstacleOf(long runId) {
        return waiting.stream()
                .filter(claim -> claim.runId() == runId)
                .findFirst()
                .flatMap(claim -> obstacle(claim, List.of()));
    }

    /** Gives up the claims that match, and tells whether there were any. */
    public synchronized boolean release(Predicate<Claim> which) {
        notifyAll();
        return held.removeIf(which);
    }
}
