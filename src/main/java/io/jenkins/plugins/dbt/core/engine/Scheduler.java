package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives every slot its one first run, and keeps each job's next run in the ledger as a scheduled one. */
final class Scheduler {
    /** A slot that is noticed later than this was missed, as when the machine slept or its clock jumped. */
    private static final Duration LATEST_ON_TIME = Duration.ofMinutes(1);

    private static final String NOT_LATEST = Texts.text("engine.slot.notLatest");

    private final Ledger ledger;
    private final Clock clock;
    private final Dispatcher dispatcher;
    private final Instant upSince;

    Scheduler(Ledger ledger, Clock clock, Dispatcher dispatcher) {
        this.ledger = ledger;
        this.clock = clock;
        this.dispatcher = dispatcher;
        upSince = clock.instant();
    }

    void advanceDueJobs() {
        ledger.change(() -> ledger.jobs().due(clock.instant()).forEach(this::advance));
    }

    /**
     * Handles the job's slots up to now. Call it before changing the job, so that each slot is judged by the settings
     * of its own time.
     */
    void advance(JobEntry job) {
        if (job.deleted()) {
            return;
        }
        Instant now = clock.instant();
        Schedule schedule = job.schedule();
        job.timetable().ifPresent(timetable -> {
            Instant slot = timetable.next(job.handledUntil());
            Instant previous = timetable.previous(slot);
            while (schedule != null && !slot.isAfter(now)) {
                Instant next = timetable.next(slot);
                handle(job, schedule, new Window(previous, slot), next.isAfter(now), now);
                previous = slot;
                slot = next;
            }
        });
        ledger.jobs().setHandledUntil(job.id(), now);
        planNext(job.id());
    }

    private void handle(JobEntry job, Schedule schedule, Window window, boolean latest, Instant now) {
        Optional<Run> planned = ledger.find().firstRun(job.id(), window.end());
        if (planned.filter(run -> run.status() != RunStatus.SCHEDULED).isPresent()) {
            return;
        }
        boolean missed = window.end().isBefore(upSince)
                || window.end().plus(LATEST_ON_TIME).isBefore(now);
        Optional<String> skip =
                job.whyHalted().or(() -> missed ? whyNotCaughtUp(schedule, latest) : whyOverlapped(job, schedule));
        if (skip.isEmpty() && missed && schedule.catchUp() == CatchUp.LATEST) {
            skipWaiting(job, run -> run.trigger() == RunTrigger.CATCH_UP, NOT_LATEST);
        }
        if (skip.isEmpty() && hasFullBacklog(job)) {
            planned.ifPresent(run -> ledger.runs().remove(run.id()));
            ledger.slots().defer(job.id(), window);
            return;
        }
        long id = planned.map(Run::id).orElseGet(() -> schedule(job, window));
        ledger.runs().release(id, missed && skip.isEmpty() ? RunTrigger.CATCH_UP : RunTrigger.SCHEDULE, now);
        skip.ifPresent(reason -> ledger.runs().finish(id, RunStatus.SKIPPED, reason, now));
    }

    private boolean hasFullBacklog(JobEntry job) {
        return ledger.slots().hasDeferred(job.id())
                || ledger.find().waitingSlots(job.id()) >= Dispatcher.MOST_WAITING_SLOTS;
    }

    private static Optional<String> whyNotCaughtUp(Schedule schedule, boolean latest) {
        return switch (schedule.catchUp()) {
            case ALL -> Optional.empty();
            case LATEST -> latest ? Optional.empty() : Optional.of(NOT_LATEST);
            case NONE -> Optional.of(Texts.text("engine.slot.notCaughtUp"));
        };
    }

    /** A run that works on the past is no reason to skip a slot, and neither is one that it has delayed. */
    private Optional<String> whyOverlapped(JobEntry job, Schedule schedule) {
        if (schedule.overlap() == Overlap.QUEUE) {
            return Optional.empty();
        }
        return ledger.find()
                .front(job.id())
                .filter(run -> !run.trigger().isMakingUp())
                .filter(run -> !ledger.find().madeUpSince(job.id(), Objects.requireNonNull(run.queuedAt())))
                .map(run -> Texts.text("engine.slot.overlapped", run.id()));
    }

    /** Makes the job's cursor and its scheduled run agree with its schedule, its state and the slots skipped ahead. */
    void planNext(long jobId) {
        JobEntry job = ledger.jobs().get(jobId);
        Optional<Timetable> timetable = job.timetable();
        Optional<Instant> due = timetable.map(times -> times.next(job.handledUntil()));
        ledger.jobs().setDueAt(jobId, due.orElse(null));
        Optional<Window> next = timetable
                .filter(times -> job.whyHalted().isEmpty())
                .flatMap(times -> Stream.iterate(due.orElseThrow(), times::next)
                        .filter(slot -> isOpen(job, slot))
                        .findFirst()
                        .map(slot -> new Window(times.previous(slot), slot)));
        Optional<Run> planned =
                ledger.find().withStatus(jobId, RunStatus.SCHEDULED).stream().findFirst();
        if (!planned.flatMap(Run::window).equals(next)) {
            planned.ifPresent(run -> ledger.runs().remove(run.id()));
            next.ifPresent(window -> schedule(job, window));
        }
    }

    private boolean isOpen(JobEntry job, Instant slot) {
        return ledger.find()
                .firstRun(job.id(), slot)
                .filter(run -> run.status().isFinished())
                .isEmpty();
    }

    private long schedule(JobEntry job, Window window) {
        return ledger.runs().schedule(NewRun.of(job, RunTrigger.SCHEDULE, null, window));
    }

    /** Skips the job's deferred slots, and those of its queued runs that match. */
    void skipWaiting(JobEntry job, Predicate<Run> which, String reason) {
        ledger.find().withStatus(job.id(), RunStatus.QUEUED).stream()
                .filter(which)
                .forEach(run -> dispatcher.drop(run, RunStatus.SKIPPED, reason));
        for (Window window : ledger.slots().takeDeferred(job.id(), Integer.MAX_VALUE)) {
            ledger.runs().finish(schedule(job, window), RunStatus.SKIPPED, reason, clock.instant());
        }
    }
}
