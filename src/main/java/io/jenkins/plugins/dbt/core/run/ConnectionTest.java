package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Worded;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * How far a project's Save &amp; Test has come. The ledger stores this as JSON, so the components keep their names.
 *
 * @param id tells this test from one that it replaced
 * @param steps one for each stage, in their order
 * @param log the end of what Git and dbt said, masked
 */
public record ConnectionTest(
        String id,
        String by,
        Instant queuedAt,
        @CheckForNull Instant finishedAt,
        List<Step> steps,
        String log) {
    private static final int MOST_LOG = 50_000;
    private static final int MOST_DETAIL = 4_000;

    public enum Stage implements Worded {
        REPOSITORY,
        DBT,
        PACKAGES,
        PROFILE,
        WAREHOUSE,
        PARSE
    }

    /** Of a stage, or of the whole test. Only a stage is ever skipped. */
    public enum Status implements Worded {
        WAITING,
        RUNNING,
        PASSED,
        FAILED,
        SKIPPED
    }

    /** @param detail what was found, or the cause of a failure */
    public record Step(
            Stage stage, Status status, @CheckForNull String detail) {
        private boolean isOpen() {
            return status == Status.WAITING || status == Status.RUNNING;
        }
    }

    public ConnectionTest {
        steps = List.copyOf(steps);
    }

    public static ConnectionTest queued(String by, Instant now) {
        List<Step> steps = Stream.of(Stage.values())
                .map(stage -> new Step(stage, Status.WAITING, null))
                .toList();
        return new ConnectionTest(UUID.randomUUID().toString(), by, now, null, steps, "");
    }

    public Status status() {
        if (finishedAt != null) {
            return steps.stream().allMatch(step -> step.status() == Status.PASSED) ? Status.PASSED : Status.FAILED;
        }
        return steps.get(0).status() == Status.WAITING ? Status.WAITING : Status.RUNNING;
    }

    public Step step(Stage stage) {
        return steps.get(stage.ordinal());
    }

    /** Whether another dbt would help: there is none, or it lacks the profile's adapter. */
    public boolean needsInstallation() {
        return step(Stage.DBT).status() == Status.FAILED
                        && step(Stage.REPOSITORY).status() == Status.PASSED
                || Objects.toString(step(Stage.PROFILE).detail(), "").contains("Could not find adapter type");
    }

    /** Changes a stage, unless it has ended. */
    public ConnectionTest with(Stage stage, Status status, @CheckForNull String detail) {
        String bounded = detail == null ? null : detail.substring(0, Math.min(detail.length(), MOST_DETAIL));
        List<Step> changed = steps.stream()
                .map(step -> step.stage() == stage && step.isOpen() ? new Step(stage, status, bounded) : step)
                .toList();
        return new ConnectionTest(id, by, queuedAt, finishedAt, changed, log);
    }

    public ConnectionTest withOutput(String text) {
        String all = log + text;
        return new ConnectionTest(
                id, by, queuedAt, finishedAt, steps, all.substring(Math.max(0, all.length() - MOST_LOG)));
    }

    /** Fails the first stage that has not ended. */
    public ConnectionTest failing(String cause) {
        return steps.stream()
                .filter(Step::isOpen)
                .findFirst()
                .map(step -> with(step.stage(), Status.FAILED, cause))
                .orElse(this);
    }

    /** Skips the stages that have not ended. */
    public ConnectionTest ended(Instant now) {
        List<Step> closed = steps.stream()
                .map(step -> step.isOpen() ? new Step(step.stage(), Status.SKIPPED, null) : step)
                .toList();
        return new ConnectionTest(id, by, queuedAt, now, closed, log);
    }
}
