package io.jenkins.plugins.dbt.core.engine;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.Alert;
import io.jenkins.plugins.dbt.core.alert.AlertHost;
import io.jenkins.plugins.dbt.core.alert.Audience;
import io.jenkins.plugins.dbt.core.ledger.AlertTable;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.schedule.AfterJobs;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import io.jenkins.plugins.dbt.core.schedule.WaitFor;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the slots that have had no success in time. One thread at a time may call. */
final class OverdueJudge {
    private static final int BATCH = 500;

    private final Engine engine;
    private final Ledger ledger;
    private final AlertHost host;
    private final Announcer announcer;

    OverdueJudge(Engine engine, AlertHost host, Announcer announcer) {
        this.engine = engine;
        this.host = host;
        this.announcer = announcer;
        ledger = engine.ledger();
    }

    void judgeDue() {
        Instant now = engine.clock().instant();
        List<Runnable> closing = new ArrayList<>();
        for (long jobId : ledger.alerts().jobsWithDueSlots(now, BATCH)) {
            engine.alerts().runLogged(() -> {
                JobEntry job = ledger.jobs().get(jobId);
                List<JobEntry> after = engine.chains().downstreamOf(job);
                passOn(job, after, now);
                watch(job, now)
                        .ifPresent(close -> closing.add(() -> {
                            passOn(job, after, now);
                            close.run();
                        }));
            });
        }
        // The jobs share one write. In it, no slot that has come meanwhile is marked before it is passed on.
        if (!closing.isEmpty()) {
            ledger.change(() -> closing.forEach(Runnable::run));
        }
    }

    /** A job that runs after this one has its slots, and gets no run for them while this one hangs or fails. */
    private void passOn(JobEntry job, List<JobEntry> after, Instant now) {
        for (JobEntry next : after) {
            ledger.alerts().newlyAwaited(job.id(), now).stream()
                    .flatMap(slots -> Stream.of(slots.first(), slots.last()))
                    .filter(slot -> isOwed(next, job, slot))
                    .forEach(slot -> ledger.alerts().await(next.id(), slot));
        }
    }

    /** A job that waits for all of several owes nothing until each of the others has had a new slot too. */
    private boolean isOwed(JobEntry job, JobEntry giver, Instant slot) {
        Chains chains = engine.chains();
        Instant released = ledger.triggers().state(job.id()).releasedUntil();
        return job.scheduled(AfterJobs.class)
                        .filter(after -> after.waitFor() == WaitFor.ANY)
                        .isPresent()
                || chains.upstreamOf(job).stream()
                        .filter(other -> other.id() != giver.id())
                        .allMatch(other -> Stream.concat(Stream.of(other), chains.allUpstreamOf(other).stream())
                                .flatMap(source -> ledger.find().lastSlotTried(source.id(), slot).stream())
                                .anyMatch(released::isBefore));
    }

    /** Gives what marks the job's slots as looked at. One that cannot be found just now comes up again. */
    private Optional<Runnable> watch(JobEntry job, Instant now) {
        AlertTable table = ledger.alerts();
        Runnable drop = () -> table.stopAwaitingDue(job.id(), now);
        if (job.deleted()) {
            return Optional.of(drop);
        }
        return host.audience(job).map(audience -> {
            Duration limit = audience.policy().overdueAfter();
            if (limit == null || audience.recipients().isEmpty()) {
                return drop;
            }
            ledger.find().lastSuccess(job.id()).map(Run::slot).ifPresent(slot -> table.stopAwaiting(job.id(), slot));
            table.awaitedUpTo(job.id(), now.minus(limit)).ifPresent(late -> tell(job, audience, limit, late));
            return () -> table.awaitFor(job.id(), limit, now);
        });
    }

    /** A success that comes meanwhile is judged after this, and is then the recovery. */
    private void tell(JobEntry job, Audience audience, Duration limit, AlertTable.Slots late) {
        Optional<Run> front = ledger.find().front(job.id());
        Optional<Run> run = ledger.find().firstRun(job.id(), late.first()).or(() -> front);
        String why = job.whyHalted()
                .or(() -> front.or(() -> run).map(OverdueJudge::state))
                .or(() -> job.scheduled(AfterJobs.class).map(any -> Texts.text("engine.overdue.upstream")))
                .orElse("");
        String summary = late.last().equals(late.first())
                ? Texts.text("engine.overdue.slot", Durations.format(limit), why)
                : Texts.text("engine.overdue.slots", Durations.format(limit), late.last(), why);
        Alert alert = announcer.word(
                Alert.Kind.OVERDUE,
                job,
                run.map(Run::id).orElse(null),
                late.first(),
                summary,
                announcer.impact(job, List.of()));
        ledger.change(() -> {
            announcer.tell(
                    job, audience, alert, job.whyHalted().isPresent() ? Announcer.HALTED : Alert.Kind.OVERDUE.word());
            ledger.alerts().noteTrouble(job.id(), late.last());
            ledger.alerts().stopAwaiting(job.id(), late.last());
        });
    }

    private static String state(Run run) {
        return switch (run.status()) {
            case QUEUED -> Texts.text("engine.overdue.queued", run.id(), seconds(run.queuedAt()));
            case RUNNING -> Texts.text("engine.overdue.running", run.id(), seconds(run.startedAt()));
            default ->
                Texts.text(
                        "engine.overdue.ended",
                        run.id(),
                        run.status().word(),
                        Objects.toString(run.reason(), Objects.toString(run.error(), "")));
        };
    }

    private static String seconds(@CheckForNull Instant time) {
        return time == null ? "" : time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
