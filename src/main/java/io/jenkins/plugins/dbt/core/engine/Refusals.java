package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.run.Stop;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Why an action does not apply to a run. The page shows these sentences, and the actions are refused with them. */
public final class Refusals {
    // Looked up once, as a list asks for them for each of its runs.
    private static final String FINISHED = Texts.text("engine.refusal.finished");
    private static final String STOPPING = Texts.text("engine.refusal.stopping");
    private static final String MANUAL = Texts.text("engine.refusal.manual");
    private static final String NO_SLOT = Texts.text("engine.refusal.noSlot");
    private static final String SLOT_AHEAD = Texts.text("engine.refusal.slotAhead");
    private static final String NO_FAILURE = Texts.text("engine.refusal.noFailure");

    private Refusals() {}

    public static Optional<String> ofCancel(Run run) {
        if (run.status() == RunStatus.SCHEDULED) {
            return Optional.of(Texts.text("engine.refusal.onlyScheduled"));
        }
        return when(run.status().isFinished(), FINISHED).or(() -> when(run.stop() != null, STOPPING));
    }

    /** A run that is stopping gracefully can still be skipped, which kills dbt. */
    public static Optional<String> ofSkip(Run run) {
        return when(run.status().isFinished(), FINISHED).or(() -> when(run.stop() == Stop.SKIP, STOPPING));
    }

    public static Optional<String> ofRerun(Run run, JobEntry job, Instant now) {
        Instant slot = run.slot();
        return job.whyUnavailable()
                .or(() -> when(run.trigger() == RunTrigger.MANUAL, MANUAL))
                .or(() -> when(slot == null, NO_SLOT))
                .or(() -> when(run.status() == RunStatus.SCHEDULED || slot != null && slot.isAfter(now), SLOT_AHEAD));
    }

    public static Optional<String> ofRetry(Run run, JobEntry job, Instant now) {
        return ofRerun(run, job, now).or(() -> when(!run.status().isFailure(), NO_FAILURE));
    }

    /** Of a manual run or a full refresh, for which the plugin has to know what the job runs. */
    public static Optional<String> ofOwnPlan(JobEntry job) {
        return job.whyUnavailable().or(() -> when(job.planId() == null, Texts.text("engine.refusal.ownSteps")));
    }

    /** Of a new schedule or a removal. */
    public static Optional<String> ofEdit(JobEntry job) {
        return when(job.planId() == null, Texts.text("engine.refusal.notADbtJob"));
    }

    public static Optional<String> ofBackfill(JobEntry job) {
        return job.whyUnavailable().or(() -> when(job.timetable().isEmpty(), Texts.text("engine.refusal.noCron")));
    }

    public static Optional<String> ofPoll(JobEntry job) {
        return job.whyHalted()
                .or(() -> when(
                        job.scheduled(NewData.class).map(NewData::pollEvery).isEmpty(),
                        Texts.text("engine.refusal.noPolls")));
    }

    /** Throws if there is a refusal, which {@code message} puts into a sentence about the action. */
    static void check(Optional<String> refusal, UnaryOperator<String> message) {
        refusal.ifPresent(reason -> {
            throw new RefusedException(message.apply(reason));
        });
    }

    private static Optional<String> when(boolean condition, String reason) {
        return condition ? Optional.of(reason) : Optional.empty();
    }
}
