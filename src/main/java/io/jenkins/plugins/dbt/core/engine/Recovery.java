package io.jenkins.plugins.dbt.core.engine;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.RecoveryTable;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Brings a ledger that was restored from a snapshot up to the present, before its first tick. A run that left a build
 * is recovered from it. Anything else that was due may have run as well, since builds get discarded, so it is skipped.
 */
public final class Recovery {
    private static final String RECOVERED = Texts.text("engine.recovery.fromBuild");
    private static final String UNKNOWN = Texts.text("engine.recovery.unknown");

    /**
     * What a build knows of its run.
     *
     * @param end null while the build is going
     */
    public record Trace(
            long runId,
            NewRun run,
            int buildNumber,
            Instant startedAt,
            Instant finishedAt,
            @CheckForNull BuildEnd end) {}

    private final Engine engine;
    private final Ledger ledger;
    private final RecoveryTable table;

    public Recovery(Engine engine) {
        this.engine = engine;
        ledger = engine.ledger();
        table = ledger.recovery();
    }

    /** All of it is stored or none, in which case the next start does it again. */
    public void apply(List<Trace> traces) {
        Instant now = engine.clock().instant();
        ledger.change(() -> {
            traces.forEach(this::recover);
            List<JobEntry> jobs =
                    ledger.jobs().all().stream().filter(job -> !job.deleted()).toList();
            jobs.forEach(job -> queueOpenSlots(job, now));
            jobs.forEach(ledger.pauses()::restore);
            table.waiting().forEach(id -> table.end(id, RunStatus.SKIPPED, UNKNOWN, null, now));
            engine.releases().forgetWaiting();
            new Troubles(ledger).catchUp();
            table.done();
        });
    }

    private void recover(Trace trace) {
        NewRun run = trace.run();
        Optional<Run> known = ledger.find().run(trace.runId());
        // A one-off command has no slot, and its build does not say what it was.
        if (known.map(found -> found.status().isFinished()).orElse(run.trigger() == RunTrigger.MANUAL)) {
            return;
        }
        Window window = run.window();
        if (window != null && (run.trigger() == RunTrigger.SCHEDULE || run.trigger() == RunTrigger.CATCH_UP)) {
            // An edit or a pause since the snapshot has replaced the slot's run.
            ledger.find()
                    .firstRun(run.jobId(), window.end())
                    .filter(replaced -> replaced.id() != trace.runId())
                    .ifPresent(replaced -> ledger.runs().remove(replaced.id()));
        }
        table.add(trace.runId(), run, trace.startedAt());
        table.start(trace.runId(), run, trace.buildNumber(), trace.startedAt());
        BuildEnd end = trace.end();
        if (end != null) {
            table.end(trace.runId(), end.status(), RECOVERED, end.why(), trace.finishedAt());
        }
    }

    /** Gives a queued run to each slot up to now that has none. The next tick plans the job's next run. */
    private void queueOpenSlots(JobEntry job, Instant now) {
        ledger.slots().takeDeferred(job.id(), Integer.MAX_VALUE).forEach(window -> queue(job, window, now));
        job.timetable()
                .ifPresent(timetable -> timetable
                        .after(job.handledUntil())
                        .takeWhile(slot -> !slot.isAfter(now))
                        .forEach(slot -> queue(job, new Window(timetable.previous(slot), slot), now)));
        ledger.jobs().setHandledUntil(job.id(), now);
        ledger.jobs().setDueAt(job.id(), now);
    }

    private void queue(JobEntry job, Window window, Instant now) {
        Optional<Run> first = ledger.find().firstRun(job.id(), window.end());
        if (first.isEmpty()) {
            ledger.runs().enqueue(NewRun.of(job, RunTrigger.SCHEDULE, null, window), now);
        } else if (first.get().status() == RunStatus.SCHEDULED) {
            ledger.runs().release(first.get().id(), RunTrigger.SCHEDULE, now);
        }
    }
}
