package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.alert.Alert;
import io.jenkins.plugins.dbt.core.alert.AlertPolicy;
import io.jenkins.plugins.dbt.core.alert.Delivery;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.work.TablePoller;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AlertsTest extends WithAlerts {
    private static final String BROKEN = "orders error No such column";
    private static final String FINE = "orders success OK";

    private long job;

    @BeforeEach
    void addJob() {
        job = rig().job("shop/hourly", "0 * * * *");
    }

    private static AlertPolicy policy(int retries, boolean warnings, boolean stale) {
        return new AlertPolicy(Duration.ofHours(6), null, retries, Duration.ofMinutes(5), warnings, stale);
    }

    @Test
    void aFailureSaysWhatFailedAndWhatDependsOnIt() {
        long run = runAt("01:00", "other success OK", "test:unique_stg fail Got 3 results", "orders skipped -");

        assertThat(alerts("team")).singleElement().extracting(Alert::text).isEqualTo("""
                shop/hourly failed
                Slot 2027-01-02T01:00:00Z, run #%1$d

                build broke

                unique_stg (test, fail)
                Got 3 results

                Exposures affected: revenue

                https://jenkins.example.com/dbt/runs/%1$d""".formatted(run));
        assertThat(deliveries(run))
                .containsExactly(new Delivery(
                        "team", Alert.Kind.FAILED, Delivery.State.SENT, Rig.at("01:00"), 1, null, null, null));
    }

    @Test
    void aFailureBeforeDbtNamesTheExposuresOfTheUsualWork() {
        runAt("01:00", FINE);
        rig().jumpTo("02:00");
        rig().build(BuildEnd.failed("Git is down."));

        assertThat(alerts("team").get(0).text()).contains("Git is down.", "Exposures affected: revenue\n");
    }

    @Test
    void theSameFailureStaysQuietForTheSetTimeAndRecoveryIsToldOnce() {
        long first = runAt("01:00", "orders error Query 01ab-77 failed after 3s");
        long second = runAt("02:00", "orders error Query 9cde-f0 failed after 12s");
        runAt("03:00", BROKEN);
        Stream.of("04:00", "05:00", "06:00", "07:00", "08:00", "09:00").forEach(time -> runAt(time, BROKEN));
        runAt("10:00", FINE);
        runAt("11:00", FINE);
        runAt("12:00", BROKEN);

        assertThat(told())
                .containsExactly("01:00 failed", "03:00 failed", "09:00 failed", "10:00 recovered", "12:00 failed");
        assertThat(deliveries(second)).singleElement().satisfies(delivery -> {
            assertThat(delivery.state()).isEqualTo(Delivery.State.QUIET);
            assertThat(delivery.sameAs()).isEqualTo(first);
        });
    }

    @Test
    void neitherAnOldSlotNorAManualRunIsARecovery() {
        long old = runAt("01:00", FINE);
        long failed = runAt("02:00", BROKEN);
        engine().starter().rerun(List.of(old), RunStarter.Code.SAME, "someone");
        runAt("02:10", FINE);
        engine().starter().runManually(job, "dbt seed", null, "someone");
        runAt("02:20", FINE);
        assertThat(told()).containsExactly("02:00 failed");

        engine().starter().retry(List.of(failed), "someone");
        runAt("02:30", FINE);
        assertThat(told()).containsExactly("02:00 failed", "02:00 recovered");
    }

    @Test
    void cancelledAndSkippedRunsSayNothingAndACrashIsToldAfterIt() {
        rig().jumpTo("01:00");
        long cancelled = rig().start();
        engine().stopper().cancel(List.of(cancelled), "someone");
        engine().lifecycle().finish(cancelled, BuildEnd.failed("Stopped."));
        rig().jumpTo("02:00");
        engine().stopper().skip(rig().queue(), "someone");
        rig().jumpTo("03:00");
        rig().build(BuildEnd.failed("Git is down."));
        engine().starter().runNow(job, false, "someone");
        rig().start();
        restartAt("03:30");

        assertThat(told()).containsExactly("03:00 failed", "03:00 interrupted");
    }

    @Test
    void aJobThatCannotBeFoundForAMomentLosesNoAlert() {
        audience = Optional.empty();
        runAt("01:00", BROKEN);
        choose(AlertPolicy.DEFAULT, "team");
        rig().jumpTo("01:01");

        assertThat(told()).containsExactly("01:00 failed");
    }

    @Test
    void warningsAndStaleSourcesAreEachOptional() {
        String[] results = {"test:unique_stg warn Got 1 result", "source:app.t warn old"};
        runAt("01:00", results);
        choose(policy(0, false, true), "team");
        runAt("02:00", results);
        choose(policy(0, true, true), "team");
        runAt("03:00", results);
        runAt("04:00", FINE);

        assertThat(told()).containsExactly("02:00 stale", "03:00 warning");
        assertThat(alerts("team").get(0).text()).contains("app.t (source, warn)", "revenue");
    }

    @Test
    void aJobRetriesBeforeItAlertsAlsoAcrossARestart() {
        choose(policy(2, false, false), "team");
        long first = runAt("01:00", BROKEN);
        assertThat(engine().alerts().retryAt(rig().run(first))).contains(Rig.at("01:05"));
        restartAt("01:04");
        assertThat(told()).isEmpty();
        assertThat(rig().queue()).isEmpty();
        runAt("01:05", BROKEN);
        assertThat(engine().alerts().retryAt(rig().run(first))).isEmpty();
        long last = runAt("01:10", BROKEN);
        rig().runUntil("01:59");

        assertThat(rig().story())
                .startsWith(
                        "01:00 schedule failed",
                        "01:00 retry failed",
                        "01:00 retry failed",
                        "02:00 schedule scheduled");
        assertThat(rig().run(last).triggeredBy()).isEqualTo("Jenkins (retry 2 of 2)");
        assertThat(alerts("team")).map(Alert::run).containsExactly(last);
    }

    @Test
    void aRetryThatSucceedsSaysNothing() {
        choose(policy(1, false, false), "team");
        runAt("01:00", BROKEN);
        runAt("01:05", FINE);
        runAt("02:00", FINE);
        runAt("03:00", FINE);

        assertThat(told()).isEmpty();
    }

    @Test
    void aFailureIsToldWhenItsRetryIsSkippedOrNeverEndsOrTheJobIsPaused() {
        choose(policy(1, false, false), "team");
        runAt("01:00", "orders error first");
        rig().jumpTo("01:05");
        engine().stopper().skip(rig().queue(), "someone");
        assertThat(told()).containsExactly("01:00 failed");

        runAt("02:00", "orders error second");
        rig().runUntil("03:04");
        assertThat(told()).hasSize(1);
        rig().runUntil("03:05");
        assertThat(told()).containsExactly("01:00 failed", "02:00 failed");

        runAt("03:06", FINE);
        runAt("03:07", "orders error third");
        engine().jobs().pause(job, "someone");
        rig().runUntil("03:15");
        assertThat(told()).endsWith("02:00 recovered", "03:00 failed");
        assertThat(rig().queue()).isEmpty();
    }

    @Test
    void noRetryBringsOldCodeBack() {
        choose(policy(1, false, false), "team");
        rig().ledger().runs().setCommit(runAt("01:00", BROKEN), "old");
        engine().starter().runNow(job, false, "someone");
        rig().ledger().runs().setCommit(runAt("01:02", FINE), "new");
        rig().runUntil("01:10");

        assertThat(rig().queue()).isEmpty();
        assertThat(told()).containsExactly("01:00 failed");
    }

    @Test
    void pollsThatKeepFailingAreToldOnceAndSoIsTheirRecovery() {
        AtomicReference<String> error = new AtomicReference<>("The password has expired.");
        engine().polls()
                .use((any, schedule) ->
                        CompletableFuture.completedFuture(new TablePoller.Result(Map.of(), error.get(), false)));
        engine().jobs().remove(job);
        long polled = rig().job(
                        "shop/polled",
                        Schedule.of(new NewData(List.of("raw.orders"), "at", Duration.ofMinutes(5))),
                        Rig.BUILD);
        rig().runUntil("00:33");
        assertThat(told()).as("one failure may be a hiccup").isEmpty();
        rig().runUntil("01:32");
        choose(new AlertPolicy(Duration.ofSeconds(1), null, 0, Duration.ZERO, false, false), "team");
        engine().starter().runNow(polled, false, "someone");
        runAt("01:33", BROKEN);
        error.set(null);
        rig().runUntil("02:00");

        assertThat(told()).containsExactly("- poll-failed", "01:33 failed", "- poll-recovered");
        assertThat(alerts("team").get(0).text()).contains("The password has expired.", "dbt/?job=shop%2Fpolled");
    }

    @Test
    void aBackfillWithSomeBadSlotsIsOneFailureAndNoRecovery() {
        Instant from = Rig.at("2027-01-01T00:00:00Z");
        engine().backfiller()
                .start(
                        new Backfiller.Range(job, from, from.plus(Duration.ofHours(4)), Backfiller.Reprocess.NONE),
                        "someone");
        Stream.of(BROKEN, FINE, BROKEN, FINE).forEach(result -> runAt("00:40", result));

        assertThat(told()).containsExactly("00:00 failed");
    }

    @Test
    void aRestoreKeepsUpWithTroubleAndTellsOnlyALastFailureWithoutRetryingIt() {
        runAt("01:00", BROKEN);
        choose(policy(1, false, false), "team");
        JobEntry entry = rig().ledger().jobs().get(job);
        List<Recovery.Trace> traces = new ArrayList<>();
        for (BuildEnd end : List.of(BuildEnd.failed("First."), BuildEnd.SUCCESS, BuildEnd.LOST)) {
            Instant slot = Rig.at("02:00").plus(Duration.ofHours(traces.size()));
            NewRun run = NewRun.of(entry, RunTrigger.SCHEDULE, null, new Window(null, slot));
            traces.add(new Recovery.Trace(100L + traces.size(), run, 10 + traces.size(), slot, slot, end));
        }
        engine().jobs().pause(job, "someone");
        rig().jumpTo("04:30");
        new Recovery(engine()).apply(traces);
        engine().jobs().resume(job);
        rig().runUntil("04:50");
        assertThat(rig().queue()).isEmpty();
        runAt("05:00", FINE);

        assertThat(told()).containsExactly("01:00 failed", "04:00 interrupted", "05:00 recovered");
    }
}
