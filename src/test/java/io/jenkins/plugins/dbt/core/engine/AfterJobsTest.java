package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.schedule.AfterJobs;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.WaitFor;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AfterJobsTest extends WithDataJobs {
    private static final String HOURLY = "0 * * * *";
    private static final BuildEnd FAILURE = BuildEnd.failed("broke");

    private long after(String name, String... jobs) {
        return job(name, new AfterJobs(List.of(jobs), WaitFor.ALL));
    }

    /** Ends the run that the job has in the queue. */
    private long build(long job, BuildEnd end) {
        Run run = rig().queue().stream()
                .map(rig()::run)
                .filter(queued -> queued.jobId() == job)
                .findFirst()
                .orElseThrow();
        rig().withdraw(run);
        assertThat(engine().lifecycle().start(run.id(), 1, Map.of(), rig().now()))
                .isTrue();
        engine().lifecycle().finish(run.id(), end);
        return run.id();
    }

    @Test
    void takesTheLatestSlotOnceAllHaveSucceededAlsoAcrossARestart() {
        long first = rig().job("shop/a", HOURLY);
        long second = rig().job("b", "10 * * * *");
        long last = after("shop/c", "a", "b");
        rig().runUntil("01:15");
        build(second, BuildEnd.SUCCESS);
        rig().restartAt("01:20");
        assertThat(waiting(last).summary()).isEqualTo("Waiting for a to succeed.");
        build(first, BuildEnd.SUCCESS);
        rig().drain();

        assertThat(story(last)).containsExactly("01:10 upstream success");
        assertThat(runsOf(last).get(0).triggeredBy()).isEqualTo("a and b");
    }

    @Test
    void anOlderSuccessDoesNotStandInForASlotThatFailedOrIsStillRunning() {
        long a = rig().job("a", HOURLY);
        long b = rig().job("b", HOURLY);
        long last = after("c", "a", "b");
        rig().runUntil("01:00");
        build(a, BuildEnd.SUCCESS);
        build(b, FAILURE);
        rig().runUntil("02:00");
        build(b, BuildEnd.SUCCESS);
        assertThat(runsOf(last)).isEmpty();
        long failed = build(a, FAILURE);
        after("c", "a", "b");
        assertThat(runsOf(last)).isEmpty();

        engine().starter().retry(List.of(failed), "me");
        rig().drain();

        assertThat(story(last)).containsExactly("02:00 upstream success");
    }

    @Test
    void withAnyItRunsOnceForASlotAndSlotsDuringItsRunLeadToOneMore() {
        long a = rig().job("a", HOURLY);
        long b = rig().job("b", HOURLY);
        long last = job("c", new AfterJobs(List.of("a", "b"), WaitFor.ANY));
        for (String hour : List.of("01:00", "02:00", "03:00")) {
            rig().runUntil(hour);
            build(a, BuildEnd.SUCCESS);
            build(b, BuildEnd.SUCCESS);
        }

        assertThat(rig().drain()).containsExactly(Rig.at("01:00"), Rig.at("03:00"));
        assertThat(runsOf(last).get(1).slotStart()).isEqualTo(Rig.at("01:00"));
    }

    @Test
    void aJobThatLagsBehindTheOtherStillReleasesItsSlots() {
        long quick = rig().job("a", HOURLY);
        long slow = rig().job("b", HOURLY);
        long last = after("c", "a", "b");
        rig().runUntil("03:00");
        IntStream.range(0, 3).forEach(i -> build(quick, BuildEnd.SUCCESS));
        for (int i = 0; i < 3; i++) {
            build(slow, BuildEnd.SUCCESS);
            build(last, BuildEnd.SUCCESS);
        }

        assertThat(story(last))
                .containsExactly("01:00 upstream success", "02:00 upstream success", "03:00 upstream success");
    }

    @Test
    void rerunsAndBackfillsCarryOnOnlyWhenAskedAndPassThroughADiamondOnce() {
        long last = after("d", "a", "b", "c");
        long top = rig().job("a", HOURLY);
        long left = after("b", "a");
        after("c", "a");
        rig().runUntil("01:00");
        List<Long> first = rig().queue();
        rig().drain();
        Backfiller.Range range = new Backfiller.Range(
                top, Rig.at("2027-01-01T22:00:00Z"), Rig.at("00:00"), Backfiller.Reprocess.COMPLETED);
        engine().starter().rerun(first, RunStarter.Code.SAME, "me");
        engine().backfiller().start(range, "me");
        assertThat(rig().drain()).hasSize(3);

        engine().starter().withDownstream(() -> engine().starter().rerun(first, RunStarter.Code.SAME, "me"));
        rig().drain();
        engine().backfiller().startWithDownstream(range, "me");
        rig().drain();

        assertThat(story(last))
                .containsExactly(
                        "01:00 upstream success",
                        "01:00 rerun success",
                        "22:00 backfill success",
                        "23:00 backfill success")
                .isEqualTo(story(left));
        assertThat(runsOf(last).get(2).slotStart()).isEqualTo("2027-01-01T21:00:00Z");
    }

    @Test
    void aRerunOfAFailedSlotReleasesItOnlyWhenAsked() {
        long top = rig().job("a", HOURLY);
        long last = after("b", "a");
        rig().runUntil("01:00");
        List<Long> failed = List.of(build(top, FAILURE));
        engine().starter().rerun(failed, RunStarter.Code.SAME, "me");
        rig().drain();
        assertThat(runsOf(last)).isEmpty();

        engine().starter().withDownstream(() -> engine().starter().rerun(failed, RunStarter.Code.SAME, "me"));
        engine().starter().retry(List.of(build(top, FAILURE)), "me");
        rig().drain();

        assertThat(story(last)).containsExactly("01:00 upstream success");
    }

    @Test
    void aCycleIsRefusedAndHasNoEffectWhenItComesPastTheForm() {
        after("shop/a", "c");
        long b = after("shop/b", "a");
        Schedule closing = Schedule.of(new AfterJobs(List.of("/shop/b"), WaitFor.ALL));

        assertThatThrownBy(() -> engine().chains().check("shop/c", closing, job -> job.id() == b))
                .hasMessageContaining(
                        "shop/c runs after shop/b, which runs after another job, which runs after shop/c");
        assertThatThrownBy(() -> engine().chains().check("shop/b", closing, job -> true))
                .hasMessageContaining("cycle");
        assertThatThrownBy(() -> engine().chains().check("x", closing, job -> false))
                .hasMessageContaining("There is no job");
        assertThat(rig().ledger()
                        .jobs()
                        .get(rig().job("shop/c", closing, Rig.BUILD))
                        .schedule())
                .isNull();
    }

    @Test
    void runNowLeavesNoHoleAndARetryOfAPassedSlotCarriesOnWhenAsked() {
        long top = rig().job("a", HOURLY);
        long last = after("b", "a");
        rig().runUntil("01:00");
        rig().drain();
        rig().runUntil("01:20");
        engine().starter().runNow(last, false, "me");
        rig().drain();
        rig().runUntil("02:00");
        List<Long> failed = List.of(build(top, FAILURE));
        rig().runUntil("03:00");
        rig().drain();

        engine().starter().withDownstream(() -> engine().starter().retry(failed, "me"));
        rig().drain();

        assertThat(runsOf(last).subList(2, 4))
                .map(run -> run.window().orElseThrow())
                .containsExactly(
                        new Window(Rig.at("01:00"), Rig.at("03:00")), new Window(Rig.at("01:00"), Rig.at("02:00")));
    }
}
