package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Deed;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.Stop;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Ends runs early. A call for several runs changes all of them or none. */
public final class RunStopper {
    static final String SHUTDOWN_MESSAGE = Texts.text("engine.ended.shutdown");

    private final Ledger ledger;
    private final Clock clock;
    private final Dispatcher dispatcher;
    private final Scheduler scheduler;

    RunStopper(Ledger ledger, Clock clock, Dispatcher dispatcher, Scheduler scheduler) {
        this.ledger = ledger;
        this.clock = clock;
        this.dispatcher = dispatcher;
        this.scheduler = scheduler;
    }

    /** Gives dbt time to cancel its queries. */
    public void cancel(Collection<Long> ids, String person) {
        ledger.change(() -> ids.forEach(id -> {
            Run run = ledger.find().existing(id);
            Refusals.check(Refusals.ofCancel(run), why -> Texts.text("engine.cannot.cancel", id, why));
            ledger.deeds().add(id, new Deed(clock.instant(), Deed.Kind.CANCEL, person, null));
            stop(run, Stop.CANCEL, Texts.text("engine.ended.cancelled", person));
        }));
    }

    /** Kills dbt at once. Skipping all of a job's waiting slots also skips those that are deferred behind them. */
    public void skip(Collection<Long> ids, String person) {
        String reason = Texts.text("engine.ended.skipped", person);
        ledger.change(() -> {
            Set<Long> backlogs = new HashSet<>();
            for (long id : ids) {
                Run run = ledger.find().existing(id);
                Refusals.check(Refusals.ofSkip(run), why -> Texts.text("engine.cannot.skip", id, why));
                ledger.deeds().add(id, new Deed(clock.instant(), Deed.Kind.SKIP, person, null));
                stop(run, Stop.SKIP, reason);
                if (run.status() == RunStatus.SCHEDULED) {
                    scheduler.planNext(run.jobId());
                } else if (run.status() == RunStatus.QUEUED) {
                    backlogs.add(run.jobId());
                }
            }
            backlogs.stream()
                    .filter(jobId -> ledger.find().waitingSlots(jobId) == 0)
                    .forEach(jobId -> scheduler.skipWaiting(ledger.jobs().get(jobId), run -> false, reason));
        });
    }

    /** Cancels those runs of a backfill that are neither finished nor stopping, and gives their ids. */
    public List<Long> cancelBackfill(long backfillId, String person) {
        return ledger.transaction(() -> {
            List<Long> ids = ledger.find().unfinishedOfBackfill(backfillId).stream()
                    .filter(run -> run.stop() == null)
                    .map(Run::id)
                    .toList();
            cancel(ids, person);
            return ids;
        });
    }

    /** Notes that Jenkins is going down under a running run. Stopping its dbt is up to the caller. */
    public void noteShutdown(long runId) {
        ledger.change(() -> ledger.find()
                .run(runId)
                .filter(run -> run.status() == RunStatus.RUNNING && run.stop() == null)
                .ifPresent(run -> ledger.runs().askToStop(runId, Stop.SHUTDOWN, SHUTDOWN_MESSAGE)));
    }

    /** Interrupts the build of a run that has been asked to stop. */
    public void signalAgain(Run run) {
        ledger.change(() -> dispatcher.interrupt(run.id()));
    }

    void stopOverdueRuns() {
        ledger.change(() -> ledger.find().overdue(clock.instant()).forEach(run -> {
            Duration timeout =
                    Objects.requireNonNull(ledger.jobs().get(run.jobId()).timeout());
            stop(run, Stop.TIMEOUT, Texts.text("engine.ended.timeout", Durations.format(timeout)));
        }));
    }

    private void stop(Run run, Stop stop, String why) {
        if (run.status() == RunStatus.RUNNING) {
            ledger.runs().askToStop(run.id(), stop, why);
            dispatcher.interrupt(run.id());
        } else {
            dispatcher.drop(run, stop.status(), why);
        }
    }
}
