package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.AfterJobs;
import io.jenkins.plugins.dbt.core.schedule.WaitFor;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Passes the success of a run on to the jobs that run after its own. */
final class Downstream {
    private final Ledger ledger;
    private final Clock clock;
    private final Releases releases;
    private final Chains chains;

    Downstream(Ledger ledger, Clock clock, Releases releases) {
        this.ledger = ledger;
        this.clock = clock;
        this.releases = releases;
        chains = new Chains(ledger);
    }

    /** Call it in the transaction that ends the run. */
    void succeeded(Run run) {
        Window window = run.window().orElse(null);
        Optional<RunTrigger> origin = origin(run);
        boolean carried = ledger.triggers().isCarried(run.id());
        boolean first = origin.filter(trigger -> trigger != RunTrigger.RERUN && trigger != RunTrigger.BACKFILL)
                .isPresent();
        if (window == null || !first && !carried) {
            return;
        }
        JobEntry upstream = ledger.jobs().get(run.jobId());
        // A job has more jobs before it than any of those has, so each sees the runs that this success gives them.
        Map<JobEntry, Integer> depths = chains.downstreamOf(upstream).stream()
                .collect(Collectors.toMap(
                        Function.identity(), job -> chains.allUpstreamOf(job).size()));
        for (JobEntry job : depths.keySet().stream()
                .sorted(Comparator.<JobEntry, Integer>comparing(depths::get).thenComparing(JobEntry::id))
                .toList()) {
            boolean isNew =
                    window.end().isAfter(ledger.triggers().state(job.id()).releasedUntil());
            boolean backfill = origin.equals(Optional.of(RunTrigger.BACKFILL));
            if (isNew && !backfill) {
                ledger.triggers().arrive(job.id(), Upstreams.key(upstream), window.end());
                releases.review(job);
            } else if (carried) {
                repeat(job, run, window, backfill);
            }
        }
    }

    /** A retry finishes the work of the run that it retries. Empty if retention has removed that. */
    private Optional<RunTrigger> origin(Run run) {
        return run.trigger() == RunTrigger.RETRY
                ? Optional.ofNullable(run.rerunOf()).flatMap(ledger.find()::run).flatMap(this::origin)
                : Optional.of(run.trigger());
    }

    private void repeat(JobEntry job, Run cause, Window window, boolean backfill) {
        List<Run> earlier = ledger.find().ofSlot(job.id(), window.end());
        Optional<Run> waiting =
                earlier.stream().filter(run -> run.status() == RunStatus.QUEUED).findFirst();
        boolean needsAll = job.scheduled(AfterJobs.class).orElseThrow().waitFor() == WaitFor.ALL;
        if (needsAll && new Upstreams(ledger).holdUpRepeat(job, window.end())) {
            return;
        }
        Optional<Run> original = earlier.stream().findFirst().filter(any -> !backfill);
        NewRun run = original.map(first -> NewRun.of(
                                job,
                                RunTrigger.RERUN,
                                cause.triggeredBy(),
                                first.window().orElseThrow())
                        .repeating(first.id()))
                .orElseGet(() -> NewRun.of(job, RunTrigger.BACKFILL, cause.triggeredBy(), window));
        ledger.triggers().carry(waiting.map(Run::id).orElseGet(() -> releases.enqueue(job, run, clock.instant())));
    }
}
