package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Hands each job's next run to {@link Builds}, one at a time, and tells it of runs that are to stop. */
final class Dispatcher {
    /** How many slots of one job wait as runs. Later ones are deferred until there is room. */
    static final int MOST_WAITING_SLOTS = 100;

    private final Ledger ledger;
    private final Builds builds;
    private final Clock clock;
    private final Executor thread;
    private final AtomicBoolean awake = new AtomicBoolean();

    Dispatcher(Ledger ledger, Builds builds, Clock clock, Executor thread) {
        this.ledger = ledger;
        this.builds = builds;
        this.clock = clock;
        this.thread = thread;
    }

    /** Dispatches as soon as the current transaction is stored, without waiting for a tick. */
    void wake() {
        ledger.afterCommit(() -> {
            if (awake.compareAndSet(false, true)) {
                thread.execute(() -> {
                    awake.set(false);
                    dispatch();
                });
            }
        });
    }

    /** Ends a run that has not started. */
    void drop(Run run, RunStatus status, String why) {
        ledger.runs().finish(run.id(), status, why, clock.instant());
        if (run.handed() || run.trigger().takesSlotAtStart()) {
            ledger.afterCommit(() -> thread.execute(() -> builds.withdraw(run)));
        }
        wake();
    }

    void interrupt(long runId) {
        Run run = ledger.find().existing(runId);
        JobEntry job = ledger.jobs().get(run.jobId());
        ledger.afterCommit(() -> thread.execute(() -> builds.interrupt(job, run)));
    }

    void dispatch() {
        Map<Run, JobEntry> next = ledger.transaction(this::takeNextRuns);
        if (!next.isEmpty()) {
            builds.submit(next).forEach(this::fail);
        }
    }

    private void fail(long runId, String why) {
        ledger.change(() -> ledger.find()
                .run(runId)
                .filter(run -> run.status() == RunStatus.QUEUED)
                .ifPresent(run -> drop(run, RunStatus.FAILED, why)));
    }

    private Map<Run, JobEntry> takeNextRuns() {
        ledger.slots().jobsWithDeferred().forEach(this::queueDeferredSlots);
        Map<Run, JobEntry> next = new LinkedHashMap<>();
        ledger.find().idleJobsWithQueuedRuns().stream()
                .flatMap(jobId -> ledger.find().front(jobId).stream())
                .forEach(run -> next.put(run, ledger.jobs().get(run.jobId())));
        next.keySet().forEach(run -> ledger.runs().setHanded(run.id(), true));
        return next;
    }

    private void queueDeferredSlots(long jobId) {
        int room = Math.max(0, MOST_WAITING_SLOTS - ledger.find().waitingSlots(jobId));
        JobEntry job = ledger.jobs().get(jobId);
        for (Window window : ledger.slots().takeDeferred(jobId, room)) {
            ledger.runs().enqueue(NewRun.of(job, RunTrigger.CATCH_UP, null, window), clock.instant());
        }
    }
}
