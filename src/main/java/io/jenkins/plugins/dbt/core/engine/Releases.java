package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.TriggerTable.Arrival;
import io.jenkins.plugins.dbt.core.overview.Lineages;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.AfterJobs;
import io.jenkins.plugins.dbt.core.schedule.DataSchedule;
import io.jenkins.plugins.dbt.core.schedule.Integrated;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.schedule.WaitFor;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives a job with a data schedule a slot when enough has arrived for it. What arrives while its last slot is waiting or
 * running is kept, and leads to one more. All of that is in the ledger, and each step is part of its cause's transaction.
 */
public final class Releases {
    private final Ledger ledger;
    private final Clock clock;
    private final Dispatcher dispatcher;
    private final Lineages lineages;

    Releases(Ledger ledger, Clock clock, Dispatcher dispatcher, Lineages lineages) {
        this.ledger = ledger;
        this.clock = clock;
        this.dispatcher = dispatcher;
        this.lineages = lineages;
    }

    void releaseDue() {
        ledger.change(() -> ledger.triggers().due(clock.instant()).stream()
                .map(ledger.jobs()::get)
                .forEach(this::review));
    }

    /** Releases the job's next slot if that is due, and else notes when it will be. */
    void review(JobEntry job) {
        if (job.scheduled(DataSchedule.class).isEmpty()) {
            return;
        }
        Instant now = clock.instant();
        boolean idle = job.deleted() || ledger.triggers().arrivals(job.id()).isEmpty();
        Readiness readiness = idle ? null : readiness(job).orElseThrow();
        ledger.triggers().setDueAt(job.id(), readiness == null ? null : readiness.dueAt());
        if (readiness != null
                && readiness.isDue(now)
                && ledger.find().unfinishedRelease(job.id()).isEmpty()) {
            Optional.ofNullable(readiness.slot())
                    .or(() -> slotNow(job, now))
                    .ifPresent(slot -> release(job, readiness, slot, now));
        }
    }

    /** Empty for a job without a data schedule. */
    Optional<Readiness> readiness(JobEntry job) {
        return job.scheduled(DataSchedule.class).map(schedule -> {
            Map<String, Arrival> arrivals = ledger.triggers().arrivals(job.id());
            if (schedule instanceof Integrated integrated) {
                return Readiness.of(integrated, lineages.awaitedConnectors(job, integrated), arrivals);
            }
            if (schedule instanceof NewData newData) {
                return Readiness.of(
                        newData,
                        arrivals,
                        ledger.triggers().state(job.id()).awaitsPoll()
                                && job.whyHalted().isEmpty());
            }
            return new Upstreams(ledger).readiness(job, (AfterJobs) schedule, arrivals);
        });
    }

    /**
     * dbt gets slots to the second, and the window must hold what has just arrived, so the time is rounded up. A halted
     * job gets at most one slot a second, or a stream of events would push its slots far into the future.
     */
    private Optional<Instant> slotNow(JobEntry job, Instant now) {
        Instant second = now.plusSeconds(1).minusNanos(1).truncatedTo(ChronoUnit.SECONDS);
        Instant last = Stream.concat(
                        Stream.of(ledger.triggers().state(job.id()).releasedUntil()),
                        ledger.find().lastSuccess(job.id()).map(Run::slot).stream())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return second.isAfter(last)
                ? Optional.of(second)
                : Optional.of(last.plusSeconds(1)).filter(any -> job.whyHalted().isEmpty());
    }

    private void release(JobEntry job, Readiness readiness, Instant slot, Instant now) {
        NewRun run = NewRun.of(
                job,
                readiness.trigger(),
                WaitFor.ALL.join(readiness.come()),
                window(job.id(), readiness.trigger(), slot));
        long id = enqueue(job, run, now);
        ledger.events().ledTo(job.id(), id);
        ledger.triggers().setReleasedUntil(job.id(), slot);
        ledger.triggers().setDueAt(job.id(), null);
        if (readiness.slot() == null) {
            ledger.triggers().clearArrivals(job.id());
        } else {
            ledger.triggers().clearArrivalsUpTo(job.id(), slot);
        }
    }

    /** Queues a run that nobody asked this job for, which a halted job skips. */
    long enqueue(JobEntry job, NewRun run, Instant now) {
        long id = ledger.runs().enqueue(run, now);
        job.whyHalted().ifPresent(reason -> ledger.runs().finish(id, RunStatus.SKIPPED, reason, now));
        dispatcher.wake();
        return id;
    }

    /**
     * Reaches back to the last success, and so covers the slots that failed or were skipped since. After other jobs, a
     * Run now is no such success: it ran before they had built its window.
     */
    Window window(long jobId, RunTrigger trigger, Instant slot) {
        Instant before = slot.minusMillis(1);
        Optional<Run> last = trigger == RunTrigger.UPSTREAM
                ? ledger.find().lastScheduledSuccessUpTo(jobId, before)
                : ledger.find().lastSuccessUpTo(jobId, before);
        return new Window(last.map(Run::slot).orElse(null), slot);
    }

    /** Keeps what has arrived and what polls have found, as far as it means the same under the job's new schedule. */
    void rescheduled(JobEntry before, JobEntry job) {
        Optional<DataSchedule> old = before.scheduled(DataSchedule.class);
        Optional<DataSchedule> schedule = job.scheduled(DataSchedule.class);
        if (old.equals(schedule)) {
            return;
        }
        if (!old.map(Object::getClass).equals(schedule.map(Object::getClass))) {
            dropArrivals(job.id());
        }
        Optional<NewData> newData = job.scheduled(NewData.class);
        boolean sameColumn =
                before.scheduled(NewData.class).map(NewData::column).equals(newData.map(NewData::column));
        ledger.triggers()
                .keepOnlyMarksOf(
                        job.id(),
                        newData.filter(any -> sameColumn).map(NewData::tables).orElse(List.of()));
        ledger.triggers().begin(job.id(), newData.map(NewData::pollEvery).isPresent() ? clock.instant() : null);
    }

    private void dropArrivals(long jobId) {
        ledger.triggers().clearArrivals(jobId);
        ledger.triggers().setDueAt(jobId, null);
        ledger.events().ledNowhere(jobId);
    }

    /** For a ledger that was restored from a snapshot: what was waiting in it may have been released since. */
    public void forgetWaiting() {
        ledger.change(() -> ledger.triggers().jobs().forEach(jobId -> {
            dropArrivals(jobId);
            ledger.triggers().setReleasedUntil(jobId, clock.instant().truncatedTo(ChronoUnit.SECONDS));
        }));
    }

    /** Empty for a job without a data schedule. */
    public Optional<Waiting> waiting(JobEntry job) {
        return readiness(job).map(readiness -> new WaitingReport(ledger, job, readiness, clock.instant()).write());
    }
}
