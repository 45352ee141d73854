package io.jenkins.plugins.dbt.core.engine;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Deed;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** Queues the runs that people ask for. A call for several runs adds all of them or none. */
public final class RunStarter {

    /** Which code a rerun uses. */
    public enum Code implements Worded {
        /** The commit of the original run. One that never checked out has none, and its rerun takes the current code. */
        SAME,
        CURRENT
    }

    private final Ledger ledger;
    private final Clock clock;
    private final Dispatcher dispatcher;

    RunStarter(Ledger ledger, Clock clock, Dispatcher dispatcher) {
        this.ledger = ledger;
        this.clock = clock;
        this.dispatcher = dispatcher;
    }

    public long runNow(long jobId, boolean fullRefresh, String person) {
        return ledger.transaction(() -> {
            JobEntry job = ledger.jobs().get(jobId);
            Refusals.check(job.whyUnavailable(), why -> Texts.text("engine.cannot.run", job.name(), why));
            NewRun run = NewRun.of(job, RunTrigger.RUN_NOW, person, null);
            return queue(fullRefresh ? with(run, planOf(job).withFullRefresh()) : run, person);
        });
    }

    /** Runs a one-off command on the job's connection. */
    public long runManually(long jobId, String command, @CheckForNull String select, String person) {
        return ledger.transaction(() -> {
            JobEntry job = ledger.jobs().get(jobId);
            Plan plan = planOf(job).manual(command, select);
            return queue(with(NewRun.of(job, RunTrigger.MANUAL, person, null), plan), person);
        });
    }

    private Plan planOf(JobEntry job) {
        Refusals.check(Refusals.ofOwnPlan(job), why -> Texts.text("engine.cannot.runThisWay", job.name(), why));
        return ledger.plans().find(job.planId()).orElseThrow();
    }

    private NewRun with(NewRun run, Plan plan) {
        return run.withPlan(ledger.plans().idOf(plan), plan);
    }

    /** Has the reruns or retries that a call adds carry on to the jobs that run after theirs. */
    public List<Long> withDownstream(Supplier<List<Long>> repeats) {
        return ledger.transaction(() -> {
            List<Long> ids = repeats.get();
            ids.forEach(ledger.triggers()::carry);
            return ids;
        });
    }

    public List<Long> rerun(Collection<Long> ids, Code code, String person) {
        return ledger.transaction(() -> repeatable(ids, RunTrigger.RERUN).stream()
                .map(run -> repeat(run, RunTrigger.RERUN, code == Code.SAME ? run.commit() : null, person))
                .toList());
    }

    /** Runs again only what failed, was skipped or never started. */
    public List<Long> retry(Collection<Long> ids, String person) {
        return ledger.transaction(() -> repeatable(ids, RunTrigger.RETRY).stream()
                .map(run -> repeat(run, RunTrigger.RETRY, run.commit(), person))
                .toList());
    }

    /** The runs in slot order, if each of them allows a rerun or a retry. */
    public List<Run> repeatable(Collection<Long> ids, RunTrigger how) {
        List<Run> runs = ids.stream().map(ledger.find()::existing).toList();
        for (Run run : runs) {
            JobEntry job = ledger.jobs().get(run.jobId());
            if (how == RunTrigger.RETRY) {
                Refusals.check(
                        Refusals.ofRetry(run, job, clock.instant()),
                        why -> Texts.text("engine.cannot.retry", run.id(), why));
            } else {
                Refusals.check(
                        Refusals.ofRerun(run, job, clock.instant()),
                        why -> Texts.text("engine.cannot.rerun", run.id(), why));
            }
        }
        return runs.stream()
                .sorted(Comparator.comparing(run -> run.window().orElseThrow().end()))
                .toList();
    }

    private long repeat(Run original, RunTrigger how, @CheckForNull String commit, String person) {
        long id = queue(
                new NewRun(
                        original.jobId(),
                        how,
                        person,
                        original.window().orElseThrow(),
                        original.planId(),
                        original.command(),
                        original.id(),
                        null,
                        commit,
                        ledger.find().details(original.id()).parameters()),
                person);
        if (how == RunTrigger.RETRY && ledger.triggers().isCarried(original.id())) {
            ledger.triggers().carry(id);
        }
        Deed.Kind kind = how == RunTrigger.RETRY ? Deed.Kind.RETRY : Deed.Kind.RERUN;
        ledger.deeds().add(original.id(), new Deed(clock.instant(), kind, person, id));
        return id;
    }

    private long queue(NewRun run, String person) {
        long id = ledger.runs().enqueue(run, clock.instant());
        ledger.deeds().add(id, new Deed(clock.instant(), Deed.Kind.START, person, null));
        dispatcher.wake();
        return id;
    }
}
