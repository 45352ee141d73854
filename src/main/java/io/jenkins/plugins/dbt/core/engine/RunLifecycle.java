package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Deed;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.work.InvocationRecorder;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Records what happens to a run in Jenkins' queue and in its build. A report that comes too late changes nothing. */
public final class RunLifecycle {
    private final Ledger ledger;
    private final Clock clock;
    private final Dispatcher dispatcher;
    private final Releases releases;
    private final Audiences audiences;

    RunLifecycle(Ledger ledger, Clock clock, Dispatcher dispatcher, Releases releases, Audiences audiences) {
        this.ledger = ledger;
        this.clock = clock;
        this.dispatcher = dispatcher;
        this.releases = releases;
        this.audiences = audiences;
    }

    /**
     * Makes a run for a build that Jenkins queued by itself.
     *
     * @param inTurn whether the build is to wait until {@link Builds#submit} is called for it
     */
    public long adopt(NewRun run, Instant queuedAt, boolean inTurn) {
        return ledger.transaction(() -> {
            long id = ledger.runs().enqueue(run, queuedAt);
            ledger.runs().setHanded(id, !inTurn);
            dispatcher.wake();
            return id;
        });
    }

    /** Records a build that Jenkins wanted to queue, and that was turned down. */
    public void decline(NewRun run, String reason) {
        Instant now = clock.instant();
        ledger.change(() -> ledger.runs().finish(ledger.runs().enqueue(run, now), RunStatus.SKIPPED, reason, now));
    }

    /**
     * Claims a queued run for a build.
     *
     * @return false if the run has ended or another build has claimed it, in which case this build must do nothing
     */
    public boolean start(long runId, int buildNumber, Map<String, String> parameters, Instant at) {
        return whileIn(RunStatus.QUEUED, runId, run -> {
            ledger.runs().start(runId, buildNumber, parameters, at);
            if (run.trigger().takesSlotAtStart()) {
                ledger.runs().setWindow(runId, windowUpTo(run.jobId(), at.truncatedTo(ChronoUnit.SECONDS)));
            } else if (run.trigger().isReleased()) {
                // Another run may have succeeded while this one waited.
                ledger.runs()
                        .setWindow(
                                runId,
                                releases.window(
                                        run.jobId(),
                                        run.trigger(),
                                        run.window().orElseThrow().end()));
            }
            dispatcher.wake();
        });
    }

    private Window windowUpTo(long jobId, Instant slot) {
        Optional<Instant> start = ledger.jobs()
                .get(jobId)
                .timetable()
                .map(timetable -> timetable.previous(slot))
                .or(() -> ledger.find().lastSuccessUpTo(jobId, slot).map(Run::slot));
        return new Window(start.orElse(null), slot);
    }

    /** Notes the cause of a failure that happened outside dbt, in case the build ends in it. */
    public void explainFailure(long runId, String error) {
        whileIn(RunStatus.RUNNING, runId, run -> ledger.runs().explain(runId, RunStatus.FAILED, error));
    }

    /** A person pressed Jenkins' abort button, which means Cancel. */
    public void abortedBy(long runId, String person) {
        whileIn(
                RunStatus.RUNNING,
                runId,
                run -> ledger.deeds().add(runId, new Deed(clock.instant(), Deed.Kind.CANCEL, person, null)));
    }

    /** A stop that was asked for decides first, then an abort or loss of the build, then dbt, then the build's result. */
    public void finish(long runId, BuildEnd end) {
        whileIn(RunStatus.RUNNING, runId, run -> {
            Instant now = clock.instant();
            ledger.invocations().of(runId).all().stream()
                    .filter(invocation -> invocation.status() == Invocation.Status.RUNNING)
                    .forEach(open -> InvocationRecorder.abandon(ledger, open, InvocationResult.Status.STOPPED, null));
            BuildEnd verdict = Optional.ofNullable(run.stop())
                    .map(stop -> new BuildEnd(stop.status(), null))
                    .or(() -> dbtFailure(runId, end))
                    .orElse(end);
            ledger.runs().finish(runId, verdict.status(), verdict.why(), now);
            if (verdict.status() == RunStatus.SUCCESS) {
                new Downstream(ledger, clock, releases).succeeded(run);
            }
            audiences.forget(run.jobId());
            releases.review(ledger.jobs().get(run.jobId()));
            dispatcher.wake();
        });
    }

    private Optional<BuildEnd> dbtFailure(long runId, BuildEnd end) {
        if (end.status() != RunStatus.SUCCESS && end.status() != RunStatus.FAILED) {
            return Optional.empty();
        }
        return ledger.invocations()
                .of(runId)
                .failure()
                .map(failed -> BuildEnd.failed(Optional.ofNullable(failed.error())
                        .or(() -> Optional.ofNullable(end.why()))
                        .orElse(Texts.text("engine.ended.commandStopped", failed.command()))));
    }

    /** The run's queue item was removed by hand, which means Cancel. */
    public void cancelledInQueue(long runId, String person) {
        whileIn(RunStatus.QUEUED, runId, run -> {
            ledger.deeds().add(runId, new Deed(clock.instant(), Deed.Kind.CANCEL, person, null));
            dispatcher.drop(run, RunStatus.CANCELLED, Texts.text("engine.ended.removedFromQueue", person));
        });
    }

    /** The run's queue item is gone without a trace, as after a crash. The run is handed over again. */
    public void lostInQueue(long runId) {
        whileIn(RunStatus.QUEUED, runId, run -> {
            ledger.runs().setHanded(runId, false);
            dispatcher.wake();
        });
    }

    private boolean whileIn(RunStatus status, long runId, Consumer<Run> change) {
        return ledger.transaction(() -> {
            Optional<Run> run = ledger.find().run(runId).filter(found -> found.status() == status);
            run.ifPresent(change);
            return run.isPresent();
        });
    }
}
