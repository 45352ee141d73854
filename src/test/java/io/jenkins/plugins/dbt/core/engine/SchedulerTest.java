package io.jenkins.plugins.dbt.core.engine;

import static io.jenkins.plugins.dbt.core.engine.Rig.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.run.JobDefinition;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTest extends WithRig {
    private static final String HOURLY = "0 * * * *";

    private long job(String cron, CatchUp catchUp, Overlap overlap) {
        return rig().job("a", new Schedule(cron, "UTC", catchUp, overlap), Rig.BUILD);
    }

    @Test
    void theScheduledRunBecomesTheRunOfItsSlot() {
        rig().job("a", HOURLY);
        long scheduled = rig().runs().get(0).id();

        rig().runUntil("00:59");
        assertThat(rig().queue()).isEmpty();
        rig().runUntil("01:00");

        assertThat(rig().queue()).containsExactly(scheduled);
        assertThat(rig().run(scheduled).window()).contains(new Window(at("00:00"), at("01:00")));
        assertThat(rig().story()).containsExactly("01:00 schedule queued", "02:00 schedule scheduled");
    }

    @ParameterizedTest
    @CsvSource({
        "ALL,    catch-up success, catch-up success",
        "LATEST, schedule skipped, catch-up success",
        "NONE,   schedule skipped, schedule skipped"
    })
    void missedSlotsFollowTheCatchUpSetting(CatchUp catchUp, String older, String latest) {
        job(HOURLY, catchUp, Overlap.SKIP);

        rig().restartAt("03:10");

        assertThat(rig().drain()).isSorted();
        assertThat(rig().story())
                .containsExactly("01:00 " + older, "02:00 " + older, "03:00 " + latest, "04:00 schedule scheduled");
        assertThat(rig().runs(RunStatus.SKIPPED)).allMatch(run -> run.reason().contains("missed"));
    }

    @Test
    void aSecondOutageLeavesOnlyItsOwnLatestSlot() {
        job(HOURLY, CatchUp.LATEST, Overlap.QUEUE);

        rig().restartAt("01:10");
        rig().restartAt("02:10");

        assertThat(rig().drain()).containsExactly(at("02:00"));
    }

    @Test
    void aLongOutageQueuesAHundredSlotsAndDefersTheRest() {
        long job = rig().job("a", "* * * * *");

        rig().restartAt("04:40");
        rig().job("a", "0 12 * * *");

        assertThat(rig().runs(RunStatus.QUEUED)).hasSize(100);
        assertThat(rig().ledger().slots().deferred(job)).hasSize(150);
        assertThat(rig().drain()).hasSize(250).isSorted().doesNotHaveDuplicates();
        assertThat(rig().runs(RunStatus.SUCCESS))
                .allMatch(run -> run.slotStart().plusSeconds(60).equals(run.slot()));
    }

    @Test
    void nothingIsCaughtUpFromBeforeTheScheduleExisted() {
        rig().job("a", null);
        rig().restartAt("05:30");

        rig().job("a", HOURLY);
        rig().restartAt("06:10");

        assertThat(rig().drain()).containsExactly(at("06:00"));
    }

    @Test
    void aSavedFormOrAClockSetBackRepeatsNoSlot() {
        rig().job("a", HOURLY);
        rig().runUntil("01:00");
        rig().drain();

        rig().job("a", "0,30 * * * *");
        rig().jumpTo("00:10");
        rig().job("a", HOURLY);
        rig().runUntil("02:00");

        assertThat(rig().drain()).containsExactly(at("02:00"));
    }

    @Test
    void theRepeatedHourOfAutumnRunsOnceEvenWithARestartInIt() {
        rig().jumpTo("2027-11-07T05:00:00Z");
        rig().job("a", new Schedule("30 1 * * *", "America/New_York", CatchUp.ALL, Overlap.QUEUE), Rig.BUILD);

        rig().runUntil("2027-11-07T05:40:00Z");
        assertThat(rig().drain()).containsExactly(at("2027-11-07T05:30:00Z"));
        rig().restartAt("2027-11-07T06:10:00Z");
        rig().runUntil("2027-11-07T07:00:00Z");

        assertThat(rig().drain()).isEmpty();
    }

    @Test
    void overlapSkipNamesTheRunThatWasStillGoing() {
        job(HOURLY, CatchUp.ALL, Overlap.SKIP);
        rig().runUntil("01:00");
        long slow = rig().start();

        rig().runUntil("02:00");

        assertThat(rig().runs(RunStatus.SKIPPED))
                .singleElement()
                .extracting(Run::reason)
                .asString()
                .contains("#" + slow);
    }

    @Test
    void slotsWaitBehindABackfillEvenWithOverlapSkipAndThenGoFirst() {
        long job = job(HOURLY, CatchUp.ALL, Overlap.SKIP);
        engine().backfiller()
                .start(
                        new Backfiller.Range(
                                job, at("2027-01-01T01:00:00Z"), at("2027-01-01T03:00:00Z"), Backfiller.Reprocess.NONE),
                        "me");
        long slow = rig().start();

        rig().runUntil("02:00");
        engine().lifecycle().finish(slow, BuildEnd.SUCCESS);
        rig().runUntil("03:00");

        assertThat(rig().drain()).containsExactly(at("01:00"), at("02:00"), at("03:00"), at("2027-01-01T02:00:00Z"));
    }

    @Test
    void resumingAfterARestartReplaysNoPausedSlot() {
        long job = rig().job("a", HOURLY);
        engine().jobs().pause(job, "ops");

        rig().runUntil("03:30");
        rig().restartAt("05:30");
        engine().jobs().resume(job);

        assertThat(rig().queue()).isEmpty();
        assertThat(rig().runs(RunStatus.SKIPPED))
                .hasSize(5)
                .allMatch(run -> run.reason().contains("paused by ops"));
        assertThat(rig().story()).last().isEqualTo("06:00 schedule scheduled");
    }

    @Test
    void aPauseLetsTheRunningRunFinishSkipsTheBacklogAndAllowsAPerson() {
        long job = rig().job("a", "* * * * *");
        rig().restartAt("02:30");
        long running = rig().start();
        long wanted = engine().starter().runNow(job, false, "me");

        engine().jobs().pause(job, "ops");
        engine().lifecycle().finish(running, BuildEnd.SUCCESS);

        assertThat(rig().run(running).status()).isEqualTo(RunStatus.SUCCESS);
        assertThat(rig().runs(RunStatus.SKIPPED)).hasSize(119);
        assertThat(rig().queue()).containsExactly(wanted);
    }

    @Test
    void oneBulkSkipClearsTheBacklogOfAFrozenRunForGood() {
        rig().job("a", "*/10 * * * *");
        rig().runUntil("00:40");
        rig().start();
        rig().jumpTo("20:40");

        engine().stopper()
                .skip(rig().runs(RunStatus.QUEUED).stream().map(Run::id).toList(), "ops");
        rig().restartAt("20:45");

        assertThat(rig().runs(RunStatus.SKIPPED)).hasSize(120);
        assertThat(rig().queue()).isEmpty();
    }

    @Test
    void aSlotSkippedAheadStaysSkippedThroughAnEditARestartAndRetention() {
        rig().job("a", "0 0 1 6 *");
        engine().stopper().skip(List.of(rig().runs().get(0).id()), "ops");
        assertThat(rig().runs(RunStatus.SCHEDULED)).extracting(Run::slot).containsExactly(at("2028-06-01T00:00:00Z"));

        rig().job("a", "0 0 1 6,7 *");
        rig().jumpTo("2027-05-01T00:00:00Z");
        engine().retention().removeOlderThan(Duration.ofDays(30));
        rig().restartAt("2027-07-02T00:00:00Z");

        assertThat(rig().drain()).containsExactly(at("2027-07-01T00:00:00Z"));
    }

    @Test
    void theSlotsOfADisabledJobAreSkippedAndADeletedOneHasNone() {
        Schedule hourly = new Schedule(HOURLY, "UTC", CatchUp.ALL, Overlap.QUEUE);
        long job = rig().job("a", hourly, Rig.BUILD);
        rig().runUntil("01:00");

        engine().jobs().define(new JobDefinition("a", "a", hourly, Rig.BUILD, null, true));
        rig().runUntil("02:00");
        engine().jobs().remove(job);
        rig().runUntil("03:00");

        assertThat(rig().story()).containsExactly("01:00 schedule skipped", "02:00 schedule skipped");
        assertThat(rig().runs()).allMatch(run -> run.reason().contains("disabled"));
        assertThat(rig().queue()).isEmpty();
    }

    @Test
    void aJobThatFailedToLoadForAWhileCatchesUp() {
        engine().jobs().remove(rig().job("a", HOURLY));
        rig().restartAt("02:30");

        rig().job("a", HOURLY);
        rig().jumpTo("02:30");

        assertThat(rig().drain()).containsExactly(at("01:00"), at("02:00"));
    }
}
