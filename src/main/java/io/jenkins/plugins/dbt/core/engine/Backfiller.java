package io.jenkins.plugins.dbt.core.engine;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a range of past slots, also from before the job existed. */
public final class Backfiller {
    public static final int MOST_SLOTS = 10_000;

    /** Which slots that have run before are run again. A slot that waits or is running never is. */
    public enum Reprocess implements Worded {
        NONE,
        /** Those that were tried, and never succeeded. */
        FAILED,
        COMPLETED
    }

    /** A request for the slots from {@code from}, which is included, to {@code to}, which is not. */
    public record Range(long jobId, Instant from, Instant to, Reprocess reprocess) {}

    /**
     * The slots of a range that run.
     *
     * @param id null if nothing was queued
     * @param passedOver how many slots of the range are left alone
     */
    public record Choice(@CheckForNull Long id, List<Instant> slots, int passedOver) {
        public Choice {
            slots = List.copyOf(slots);
        }
    }

    private final Ledger ledger;
    private final Clock clock;
    private final Dispatcher dispatcher;
    private final Scheduler scheduler;

    Backfiller(Ledger ledger, Clock clock, Dispatcher dispatcher, Scheduler scheduler) {
        this.ledger = ledger;
        this.clock = clock;
        this.dispatcher = dispatcher;
        this.scheduler = scheduler;
    }

    public Choice preview(Range range) {
        return ledger.transaction(() -> {
            JobEntry job = ledger.jobs().get(range.jobId());
            Refusals.check(Refusals.ofBackfill(job), why -> Texts.text("engine.cannot.backfill", job.name(), why));
            List<Instant> all = slots(job.timetable().orElseThrow(), range);
            // A slot that has only just come must get its first run, or the backfill would double it.
            scheduler.advance(job);
            List<Instant> chosen = all.stream().filter(needsRun(range)).toList();
            return new Choice(null, chosen, all.size() - chosen.size());
        });
    }

    public Choice start(Range range, String person) {
        return ledger.transaction(() -> {
            Choice choice = preview(range);
            if (choice.slots().isEmpty()) {
                return choice;
            }
            Instant now = clock.instant();
            JobEntry job = ledger.jobs().get(range.jobId());
            Timetable timetable = job.timetable().orElseThrow();
            long id = ledger.backfills().add(job.id(), range.from(), range.to(), person, now);
            for (Instant slot : choice.slots()) {
                Window window = new Window(timetable.previous(slot), slot);
                ledger.runs()
                        .enqueue(
                                NewRun.of(job, RunTrigger.BACKFILL, person, window)
                                        .inBackfill(id),
                                now);
            }
            dispatcher.wake();
            return new Choice(id, choice.slots(), choice.passedOver());
        });
    }

    /** A backfill whose slots carry on to the jobs that run after this one. */
    public Choice startWithDownstream(Range range, String person) {
        return ledger.transaction(() -> {
            Choice choice = start(range, person);
            Stream.ofNullable(choice.id())
                    .flatMap(id -> ledger.find().unfinishedOfBackfill(id).stream())
                    .forEach(run -> ledger.triggers().carry(run.id()));
            return choice;
        });
    }

    private List<Instant> slots(Timetable timetable, Range range) {
        if (!range.from().isBefore(range.to())) {
            throw new BadInputException(Texts.text("engine.backfill.empty", range.from(), range.to()));
        }
        Instant last = timetable.previous(range.to());
        if (last.isAfter(clock.instant()) && !last.isBefore(range.from())) {
            throw new BadInputException(Texts.text("engine.backfill.inFuture", last));
        }
        List<Instant> slots = timetable
                .after(range.from().minusNanos(1))
                .takeWhile(slot -> slot.isBefore(range.to()))
                .limit(MOST_SLOTS + 1)
                .toList();
        if (slots.size() > MOST_SLOTS) {
            throw new BadInputException(Texts.text("engine.backfill.tooLong", slots.get(MOST_SLOTS)));
        }
        return slots;
    }

    private Predicate<Instant> needsRun(Range range) {
        Map<Instant, List<RunStatus>> runs = ledger.find().statusesBySlot(range.jobId(), range.from(), range.to());
        Set<Instant> deferred = Set.copyOf(ledger.slots().deferred(range.jobId()));
        Predicate<Instant> remembered = ledger.slots().rememberedSuccesses(range.jobId(), range.from(), range.to());
        return slot -> {
            List<RunStatus> statuses = runs.getOrDefault(slot, List.of());
            if (deferred.contains(slot) || !statuses.stream().allMatch(RunStatus::isFinished)) {
                return false;
            }
            if (statuses.contains(RunStatus.SUCCESS) || remembered.test(slot)) {
                return range.reprocess() == Reprocess.COMPLETED;
            }
            return range.reprocess() != Reprocess.NONE || statuses.stream().noneMatch(RunStatus::isFailure);
        };
    }
}
