package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.AlertPolicy;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Deed;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Retries a failed run from where it failed, and says whether its alert has to wait for that. */
final class AutomaticRetry {
    /** A retry that gets no agent, or hangs, must not hold the alert back for ever. */
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    enum Verdict {
        /** The failure is to be told. */
        TELL,
        /** The run has been put off. */
        WAIT,
        /** A repetition has come to an end of its own, which is judged in this run's place. */
        SETTLED
    }

    private final Engine engine;
    private final Ledger ledger;

    AutomaticRetry(Engine engine) {
        this.engine = engine;
        ledger = engine.ledger();
    }

    /** The latest rerun or retry of a run. */
    static Optional<Run> repetitionOf(Ledger ledger, Run run) {
        return ledger.deeds().of(run.id()).stream()
                .map(Deed::run)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .flatMap(ledger.find()::run);
    }

    Verdict consider(Run run, AlertPolicy policy) {
        return ledger.transaction(() -> {
            int attempt = ledger.alerts().attempt(run.id()) + 1;
            Optional<Run> repetition = repetitionOf(ledger, run);
            if (repetition.isPresent() && (attempt <= policy.retries() || isAutomatic(repetition.get()))) {
                return await(run, repetition.get());
            }
            return attempt <= policy.retries() && mayRetry(run) ? retry(run, attempt, policy) : Verdict.TELL;
        });
    }

    private boolean isAutomatic(Run repetition) {
        return ledger.alerts().attempt(repetition.id()) > 0;
    }

    private Verdict await(Run run, Run repetition) {
        return switch (repetition.status()) {
            case SUCCESS, FAILED, INTERRUPTED -> Verdict.SETTLED;
            case CANCELLED, SKIPPED -> Verdict.TELL;
            default ->
                putOff(run, Objects.requireNonNull(repetition.queuedAt()).plus(LONGEST_WAIT))
                        ? Verdict.WAIT
                        : Verdict.TELL;
        };
    }

    private boolean mayRetry(Run run) {
        JobEntry job = ledger.jobs().get(run.jobId());
        return job.whyHalted().isEmpty()
                && Refusals.ofRetry(run, job, engine.clock().instant()).isEmpty()
                && !isOnOutdatedCode(run);
    }

    /** A retry uses the run's commit, which would put old models in the place of those that a later run has built. */
    private boolean isOnOutdatedCode(Run run) {
        return run.commit() != null
                && ledger.find().recentSuccesses(run.jobId(), 1).stream()
                        .anyMatch(success -> Objects.requireNonNull(success.finishedAt())
                                        .isAfter(Objects.requireNonNull(run.finishedAt()))
                                && !Objects.equals(success.commit(), run.commit()));
    }

    private Verdict retry(Run run, int attempt, AlertPolicy policy) {
        if (!putOff(run, Objects.requireNonNull(run.finishedAt()).plus(policy.retryDelay()))) {
            String by = Texts.text("engine.automaticRetrier", attempt, policy.retries());
            ledger.alerts()
                    .setAttempt(engine.starter().retry(List.of(run.id()), by).get(0), attempt);
            ledger.alerts().putOff(run.id(), engine.clock().instant().plus(LONGEST_WAIT));
        }
        return Verdict.WAIT;
    }

    /** Does nothing, and says so, if the time has come. */
    private boolean putOff(Run run, Instant until) {
        boolean ahead = until.isAfter(engine.clock().instant());
        if (ahead) {
            ledger.alerts().putOff(run.id(), until);
        }
        return ahead;
    }
}
