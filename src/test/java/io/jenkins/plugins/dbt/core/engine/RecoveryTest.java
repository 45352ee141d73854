package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.engine.Recovery.Trace;
import io.jenkins.plugins.dbt.core.event.SyncEvent;
import io.jenkins.plugins.dbt.core.ledger.Snapshots;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.Integrated;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A ledger that was restored, and what it makes of the time since its snapshot. */
class RecoveryTest {
    @TempDir
    private Path folder;

    private final List<Trace> traces = new ArrayList<>();

    /** Builds the next run, and keeps what its build would. */
    private void build(Rig rig, BuildEnd end) {
        Run run = rig.run(rig.build(end));
        NewRun asked = NewRun.of(
                rig.ledger().jobs().get(run.jobId()),
                run.trigger(),
                null,
                run.window().orElseThrow());
        traces.add(new Trace(run.id(), asked, traces.size() + 1, rig.now(), rig.now(), end));
    }

    private Rig restoreAt(String time) throws IOException {
        new Snapshots(folder).restore(Rig.at(time));
        Rig rig = new Rig(folder);
        new Recovery(new Engine(rig.ledger(), rig, Clock.fixed(Rig.at(time), ZoneOffset.UTC), Runnable::run))
                .apply(traces);
        for (Trace trace : traces) {
            assertThat(rig.ledger().alerts().awaitedUpTo(trace.run().jobId(), trace.startedAt()))
                    .as("only a slot can become overdue, and not the start of a build")
                    .matches(awaited -> awaited.stream()
                            .allMatch(slots -> rig.runs().stream()
                                    .anyMatch(run -> slots.last().equals(run.slot()))));
        }
        rig.jumpTo(time);
        return rig;
    }

    @Test
    void slotsSinceTheSnapshotComeFromTheirBuildsOrAreSkippedAndNoneRunsAgain() throws IOException {
        long highest;
        try (Rig rig = new Rig(folder)) {
            long job = rig.job("a", "0 * * * *");
            rig.runUntil("02:10");
            rig.ledger().takeSnapshot(rig.now());
            build(rig, BuildEnd.SUCCESS);
            build(rig, BuildEnd.failed("It broke."));
            // This gives the slot of 03:00 another run than the snapshot has.
            rig.engine().jobs().pause(job, "ops");
            rig.engine().jobs().resume(job);
            rig.runUntil("05:10");
            build(rig, BuildEnd.SUCCESS);
            rig.build(BuildEnd.SUCCESS);
            highest = rig.runs().stream().mapToLong(Run::id).max().orElseThrow();
        }

        try (Rig rig = restoreAt("06:30")) {
            assertThat(rig.story())
                    .containsExactly(
                            "01:00 schedule success",
                            "02:00 schedule failed",
                            "03:00 schedule success",
                            "04:00 schedule skipped",
                            "05:00 schedule skipped",
                            "06:00 schedule skipped",
                            "07:00 schedule scheduled");
            assertThat(rig.runs())
                    .allMatch(
                            run -> run.id() > highest || traces.stream().anyMatch(trace -> trace.runId() == run.id()));
            assertThat(rig.runs(RunStatus.SKIPPED))
                    .allMatch(run -> String.valueOf(run.reason()).contains("restored"));
            assertThat(rig.runs(RunStatus.FAILED)).map(Run::error).containsExactly("It broke.");
            assertThat(rig.ledger().recovery().since()).isEmpty();
            rig.restartAt("07:00");
            assertThat(rig.drain()).containsExactly(Rig.at("07:00"));
        }
    }

    @Test
    void anEventThatWaitedInTheSnapshotIsNotReleasedAgain() throws IOException {
        try (Rig rig = new Rig(folder)) {
            long job = rig.job("a", Schedule.of(Integrated.of(List.of("till"))), Rig.BUILD);
            ProjectEntry project = rig.ledger().projects().define("shop", Map.of());
            rig.ledger().transformations().place(job, project.id(), List.of());
            for (String sync : List.of("1", "2")) {
                rig.engine()
                        .events()
                        .receive(project, SyncEvent.plain("till", null, sync, null, null, List.of()), any -> true);
            }
            rig.ledger().takeSnapshot(rig.now());
            build(rig, BuildEnd.SUCCESS);
            rig.runUntil("00:31");
            build(rig, BuildEnd.SUCCESS);
        }

        try (Rig rig = restoreAt("01:00")) {
            rig.runUntil("01:05");

            assertThat(rig.runs()).map(Run::status).containsExactly(RunStatus.SUCCESS, RunStatus.SUCCESS);
        }
    }

    @Test
    void aPauseAndAResumeSinceTheSnapshotStillHold() throws IOException {
        long paused;
        long resumed;
        try (Rig rig = new Rig(folder)) {
            paused = rig.job("paused", "0 * * * *");
            resumed = rig.job("resumed", "0 * * * *");
            rig.engine().jobs().pause(resumed, "ops");
            rig.ledger().takeSnapshot(rig.now());
            rig.engine().jobs().pause(paused, "Zoë");
            rig.engine().jobs().resume(resumed);
        }

        try (Rig rig = restoreAt("01:30")) {
            rig.runUntil("02:00");

            assertThat(rig.ledger().jobs().get(paused).pausedBy()).isEqualTo("Zoë");
            assertThat(rig.runs(RunStatus.QUEUED)).map(Run::jobId).containsExactly(resumed);
        }
    }

    @Test
    void aResumeThatWasNotStoredOrWasOvertakenStartsNothing() throws IOException {
        try (Rig rig = new Rig(folder)) {
            JobRegistry jobs = rig.engine().jobs();
            long unstored = rig.job("unstored", "0 * * * *");
            long overtaken = rig.job("overtaken", "0 * * * *");
            rig.ledger().takeSnapshot(rig.now());
            jobs.pause(unstored, "ops");
            jobs.pause(overtaken, "ops");

            assertThatThrownBy(() -> rig.ledger().change(() -> {
                        jobs.resume(unstored);
                        throw new IllegalStateException("disk full");
                    }))
                    .hasMessage("disk full");
            rig.ledger().change(() -> {
                rig.ledger().afterCommit(() -> jobs.pause(overtaken, "Zoë"));
                jobs.resume(overtaken);
            });
        }

        try (Rig rig = restoreAt("01:30")) {
            rig.runUntil("02:00");

            assertThat(rig.ledger().jobs().all()).map(JobEntry::pausedBy).containsExactly("Zoë", "ops");
            assertThat(rig.runs(RunStatus.QUEUED)).isEmpty();
        }
    }

    @Test
    void aResumeHoldsThoughItsFileCannotBeWritten() throws IOException {
        try (Rig rig = new Rig(folder)) {
            long job = rig.job("a", "0 * * * *");
            rig.engine().jobs().pause(job, "ops");
            Files.createDirectory(folder.resolve("pauses/draft"));

            rig.engine().jobs().resume(job);
            rig.runUntil("01:00");

            assertThat(rig.runs(RunStatus.QUEUED)).map(Run::jobId).containsExactly(job);
        }
    }

    @Test
    void aLedgerThatStartsAnewReusesNoNumber() throws IOException {
        long before;
        try (Rig rig = new Rig(folder)) {
            before = rig.engine().starter().runNow(rig.job("a", null), false, "ops");
        }
        Files.delete(folder.resolve("ledger.db"));

        try (Rig rig = new Rig(folder)) {
            assertThat(rig.ledger().recovery().since()).isPresent();
            assertThat(rig.engine().starter().runNow(rig.job("a", null), false, "ops"))
                    .isGreaterThan(before);
        }
    }
}
