package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.AlertHost;
import io.jenkins.plugins.dbt.core.alert.Recipient;
import io.jenkins.plugins.dbt.core.alert.UndeliveredException;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.OutboxTable;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Empties the outbox. Each channel gets one alert at a time on a thread of its own, and so at most one in a tick, which
 * is the rate that Slack allows. An alert counts as sent once that is stored, so a crash may send it twice.
 */
final class AlertSender {
    private static final Logger LOGGER = Logger.getLogger(AlertSender.class.getName());
    private static final Duration FIRST_WAIT = Duration.ofSeconds(10);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
    private static final Duration GIVE_UP_AFTER = Duration.ofHours(24);

    /** Whatever its age, which may come from Jenkins being down. */
    private static final int LEAST_ATTEMPTS = 8;

    private final Alerts alerts;
    private final Ledger ledger;
    private final Clock clock;
    private final AlertHost host;
    private final Executor threads;
    private final Set<Recipient> busy = ConcurrentHashMap.newKeySet();

    /** Attempts, by the id of their alert, whose outcome the ledger has yet to take. On a full disk that may last. */
    private final Map<Long, Runnable> unstored = new ConcurrentHashMap<>();

    AlertSender(Engine engine, AlertHost host, Executor threads) {
        alerts = engine.alerts();
        ledger = engine.ledger();
        clock = engine.clock();
        this.host = host;
        this.threads = threads;
    }

    /** One thread at a time may call. */
    void sendDue() {
        // Taken before the query, which may still find an alert whose attempt ends a moment later.
        Set<Recipient> taken = Set.copyOf(busy);
        for (OutboxTable.Pending pending : ledger.outbox().due(clock.instant())) {
            if (!taken.contains(pending.recipient())) {
                busy.add(pending.recipient());
                threads.execute(() -> {
                    try {
                        alerts.runLogged(() -> deliver(pending));
                    } finally {
                        busy.remove(pending.recipient());
                    }
                });
            }
        }
    }

    private void deliver(OutboxTable.Pending pending) {
        try {
            Runnable outcome = unstored.get(pending.id());
            if (outcome == null) {
                outcome = attempt(pending);
                unstored.put(pending.id(), outcome);
            }
            outcome.run();
            unstored.remove(pending.id());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Gives what stores the outcome. */
    private Runnable attempt(OutboxTable.Pending pending) throws InterruptedException {
        JobEntry job = ledger.jobs().get(pending.jobId());
        try {
            host.send(job, pending.recipient().name(), pending.alert());
            Instant sent = clock.instant();
            return () -> ledger.outbox().setSent(pending.id(), sent);
        } catch (UndeliveredException e) {
            return () -> fail(pending, job, e);
        } catch (RuntimeException e) {
            LOGGER.log(Level.WARNING, "A channel for dbt's alerts failed", e);
            return () -> fail(pending, job, UndeliveredException.forNow(Texts.text("engine.alert.channelBroke")));
        }
    }

    private void fail(OutboxTable.Pending pending, JobEntry job, UndeliveredException failure) {
        Instant now = clock.instant();
        boolean expired = pending.attempts() + 1 >= LEAST_ATTEMPTS
                && now.isAfter(pending.createdAt().plus(GIVE_UP_AFTER));
        Optional<Duration> asked = failure.leastWait().filter(wait -> !expired);
        if (asked.isEmpty()) {
            // Those that have waited behind it for as long would otherwise pile up faster than they expire.
            List<Long> ids = expired
                    ? ledger.outbox()
                            .pendingBefore(job.id(), pending.recipient().name(), now.minus(GIVE_UP_AFTER))
                    : List.of(pending.id());
            ledger.change(() -> ids.forEach(id -> ledger.outbox().giveUp(id, failure.getMessage(), now)));
            LOGGER.warning(() -> "The channel \"%s\" has not been told about %s: %s"
                    .formatted(pending.recipient().name(), job.name(), failure.getMessage()));
            return;
        }
        Duration doubled = FIRST_WAIT.multipliedBy(1L << Math.min(pending.attempts(), 16));
        Duration wait = Collections.max(List.of(asked.get(), Collections.min(List.of(doubled, LONGEST_WAIT))));
        ledger.outbox().putOff(pending.id(), failure.getMessage(), now, now.plus(wait));
    }
}
