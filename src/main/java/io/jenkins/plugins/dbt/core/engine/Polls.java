package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.LedgerException;
import io.jenkins.plugins.dbt.core.ledger.TriggerTable;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.schedule.TableReading;
import io.jenkins.plugins.dbt.core.work.TablePoller;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Has the trigger tables of each job read when that is due, and counts what has changed as an arrival. */
public final class Polls {
    private static final Logger LOGGER = Logger.getLogger(Polls.class.getName());

    /** Each takes a dbt process on an agent. */
    private static final int MOST_AT_ONCE = 4;

    /** A failing poll may wait minutes for an agent, and must leave room for the others. */
    private static final int MOST_FAILING_AT_ONCE = 2;

    private static final Duration LONGEST = Duration.ofMinutes(10);
    private static final Duration WHEN_BUSY = Duration.ofSeconds(15);

    /** A poll that is under way, and where its job stood before it. */
    private record Started(long jobId, NewData schedule, TriggerTable.State state, boolean forEvent) {}

    private final Ledger ledger;
    private final Clock clock;
    private final Executor thread;
    private final Releases releases;

    /** By the id of its job. A poll that a restart cuts off is still due afterwards. */
    private final Map<Long, Started> underWay = new ConcurrentHashMap<>();

    private volatile TablePoller poller = (job, schedule) ->
            CompletableFuture.completedFuture(TablePoller.Result.failed(Texts.text("engine.poll.onlyInJenkins")));

    Polls(Ledger ledger, Clock clock, Executor thread, Releases releases) {
        this.ledger = ledger;
        this.clock = clock;
        this.thread = thread;
        this.releases = releases;
    }

    public void use(TablePoller replacement) {
        poller = replacement;
    }

    /** Has the job polled as soon as it has no run that is waiting or running. */
    public void pollNow(long jobId) {
        ledger.change(() -> {
            JobEntry job = ledger.jobs().get(jobId);
            Refusals.check(Refusals.ofPoll(job), why -> Texts.text("engine.cannot.poll", job.name(), why));
            ledger.triggers().askForPoll(jobId, clock.instant());
        });
    }

    void startDue() {
        long failing = underWay.values().stream()
                .filter(poll -> poll.state().pollError() != null)
                .count();
        due(true, MOST_FAILING_AT_ONCE - failing).forEach(this::start);
        due(false, MOST_AT_ONCE).forEach(this::start);
    }

    private List<Started> due(boolean failing, long most) {
        return ledger.transaction(() -> ledger.triggers().pollsDue(clock.instant(), failing, MOST_AT_ONCE).stream()
                .filter(jobId -> !underWay.containsKey(jobId))
                .limit(Math.max(0, Math.min(most, MOST_AT_ONCE - underWay.size())))
                .map(jobId -> new Started(
                        jobId,
                        ledger.jobs().get(jobId).scheduled(NewData.class).orElseThrow(),
                        ledger.triggers().state(jobId),
                        ledger.events().waitFor(jobId)))
                .toList());
    }

    private void start(Started poll) {
        CompletableFuture<TablePoller.Result> answer = ask(poll);
        underWay.put(poll.jobId(), poll);
        answer.copy()
                .orTimeout(LONGEST.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    answer.cancel(true);
                    return explain(failure);
                })
                .thenAcceptAsync(result -> finish(poll, result), thread);
    }

    private CompletableFuture<TablePoller.Result> ask(Started poll) {
        try {
            return poller.poll(ledger.jobs().get(poll.jobId()), poll.schedule());
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** The text of an exception has not been masked, so it stays out of the ledger. */
    private static TablePoller.Result explain(Throwable failure) {
        if (failure instanceof TimeoutException) {
            return TablePoller.Result.failed(Texts.text("engine.poll.timeout", Durations.format(LONGEST)));
        }
        LOGGER.log(Level.WARNING, "A poll for new data broke off", failure);
        return TablePoller.Result.failed(Texts.text("engine.poll.brokeOff"));
    }

    private void finish(Started poll, TablePoller.Result result) {
        try {
            ledger.change(() -> record(poll, result));
        } catch (LedgerException e) {
            LOGGER.log(Level.WARNING, "A poll for new data cannot be stored, and is made again", e);
        } finally {
            underWay.remove(poll.jobId());
        }
    }

    /** The marks move in the transaction that counts the change, so it starts one run, whatever becomes of that. */
    private void record(Started poll, TablePoller.Result result) {
        JobEntry job = ledger.jobs().get(poll.jobId());
        if (!job.scheduled(NewData.class).equals(Optional.of(poll.schedule()))) {
            return;
        }
        Instant now = clock.instant();
        TriggerTable triggers = ledger.triggers();
        if (result.busy()) {
            triggers.setPollAt(job.id(), now.plus(WHEN_BUSY));
            return;
        }
        mark(poll, result, now);
        boolean askedAgain = triggers.state(job.id()).pollAsks() != poll.state().pollAsks();
        triggers.polled(
                job.id(),
                result.error(),
                now,
                askedAgain
                        ? now
                        : now.plus(Objects.requireNonNull(poll.schedule().pollEvery())));
        if (poll.state().awaitsPoll()) {
            triggers.setAwaitsPoll(job.id(), false);
        }
        if (!askedAgain && triggers.arrivals(job.id()).isEmpty()) {
            ledger.events().ledNowhere(job.id());
        }
        releases.review(job);
    }

    /** An event that left the decision to the poll counts for each table that could not be read. */
    private void mark(Started poll, TablePoller.Result result, Instant now) {
        TriggerTable triggers = ledger.triggers();
        Map<String, TableReading> marks = triggers.marks(poll.jobId());
        for (String table : poll.schedule().tables()) {
            TableReading reading = result.tables().get(table);
            boolean changed = reading == null
                    ? poll.forEvent() && !poll.state().awaitsPoll()
                    : reading.hasNewRowsSince(marks.getOrDefault(table, TableReading.EMPTY));
            if (reading != null) {
                boolean untold =
                        changed && marks.containsKey(table) && !ledger.events().waitFor(poll.jobId());
                triggers.mark(poll.jobId(), table, reading, untold ? now : null);
            }
            if (changed) {
                triggers.arrive(poll.jobId(), table, now);
            }
        }
    }
}
