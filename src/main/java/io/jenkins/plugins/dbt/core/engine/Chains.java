package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.schedule.AfterJobs;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Knows which jobs run after which. */
public final class Chains {
    private final Ledger ledger;

    Chains(Ledger ledger) {
        this.ledger = ledger;
    }

    /** The job that a name stands for in the schedule of another. */
    public Optional<JobEntry> resolve(String name, String ownerName) {
        return AfterJobs.meanings(name, ownerName).stream()
                .flatMap(meaning -> ledger.jobs().named(meaning).stream())
                .findFirst();
    }

    /** Those that exist. */
    List<JobEntry> upstreamOf(JobEntry job) {
        return job.scheduled(AfterJobs.class).stream()
                .flatMap(chain -> chain.jobs().stream())
                .flatMap(name -> resolve(name, job.name()).stream())
                .toList();
    }

    /** The jobs that run directly after this one. */
    public List<JobEntry> downstreamOf(JobEntry job) {
        return ledger.jobs().mentioning(job.name().substring(job.name().lastIndexOf('/') + 1)).stream()
                .filter(other -> upstreamOf(other).stream().anyMatch(upstream -> upstream.id() == job.id()))
                .toList();
    }

    /** Also those that run after them, each once. */
    public List<JobEntry> allDownstreamOf(JobEntry job) {
        return reach(job, this::downstreamOf);
    }

    List<JobEntry> allUpstreamOf(JobEntry job) {
        return reach(job, this::upstreamOf);
    }

    private static List<JobEntry> reach(JobEntry start, Function<JobEntry, List<JobEntry>> next) {
        Set<Long> seen = new HashSet<>(Set.of(start.id()));
        List<JobEntry> found = new ArrayList<>(List.of(start));
        for (int i = 0; i < found.size(); i++) {
            next.apply(found.get(i)).stream().filter(job -> seen.add(job.id())).forEach(found::add);
        }
        return found.subList(1, found.size());
    }

    /**
     * Checks a schedule that a person is about to save.
     *
     * @throws BadInputException if it names a job that is not among the visible ones, or would close a cycle
     */
    public void check(String ownerName, Schedule schedule, Predicate<JobEntry> visible) {
        if (schedule.data() instanceof AfterJobs chain) {
            whyCycle(ownerName, schedule, visible).ifPresent(why -> {
                throw new BadInputException(why);
            });
            for (String name : chain.jobs()) {
                if (resolve(name, ownerName).filter(visible).isEmpty()) {
                    throw new BadInputException(Texts.text("engine.chain.noSuchJob", name));
                }
            }
        }
    }

    /** Says how the job would come to run after itself, if it would. Only the visible jobs are named. */
    public Optional<String> whyCycle(String ownerName, Schedule schedule, Predicate<JobEntry> visible) {
        return schedule.data() instanceof AfterJobs chain
                ? pathTo(ownerName, ownerName, chain, new HashSet<>()).map(path -> describe(ownerName, path, visible))
                : Optional.empty();
    }

    /** The jobs between a schedule and the target, which need not be in the ledger yet. */
    private Optional<Deque<JobEntry>> pathTo(String target, String ownerName, AfterJobs chain, Set<Long> seen) {
        for (String name : chain.jobs()) {
            Optional<String> meant = AfterJobs.meanings(name, ownerName).stream()
                    .filter(meaning -> meaning.equals(target)
                            || ledger.jobs().named(meaning).isPresent())
                    .findFirst();
            if (meant.equals(Optional.of(target))) {
                return Optional.of(new ArrayDeque<>());
            }
            JobEntry job = meant.flatMap(ledger.jobs()::named).orElse(null);
            if (job != null && seen.add(job.id())) {
                Optional<Deque<JobEntry>> rest =
                        job.scheduled(AfterJobs.class).flatMap(next -> pathTo(target, job.name(), next, seen));
                if (rest.isPresent()) {
                    rest.get().addFirst(job);
                    return rest;
                }
            }
        }
        return Optional.empty();
    }

    private static String describe(String ownerName, Deque<JobEntry> path, Predicate<JobEntry> visible) {
        String rest = ownerName;
        for (Iterator<JobEntry> backwards = path.descendingIterator(); backwards.hasNext(); ) {
            JobEntry job = backwards.next();
            rest = visible.test(job)
                    ? Texts.text("engine.chain.link", job.name(), rest)
                    : Texts.text("engine.chain.hiddenLink", rest);
        }
        return Texts.text("engine.chain.cycle", ownerName, rest);
    }
}
