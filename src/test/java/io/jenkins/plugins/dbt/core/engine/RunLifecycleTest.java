package io.jenkins.plugins.dbt.core.engine;

import static io.jenkins.plugins.dbt.core.engine.Rig.at;
import static io.jenkins.plugins.dbt.core.engine.Rig.node;
import static io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status.FAILED;
import static io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status.SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.JobDefinition;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.work.InvocationRecorder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunLifecycleTest extends WithRig {

    private long startRun() {
        engine().starter().runNow(rig().job("a", null), false, "me");
        return rig().start();
    }

    @Test
    void onlyOneBuildCanClaimARun() {
        long id = startRun();

        assertThat(engine().lifecycle().start(id, 99, Map.of(), rig().now())).isFalse();
        assertThat(rig().run(id).buildNumber()).isEqualTo((int) id);
    }

    @Test
    void withoutACronScheduleTheWindowStartsAtTheLastSuccess() {
        long first = startRun();
        engine().lifecycle().finish(first, BuildEnd.SUCCESS);
        rig().jumpTo("01:00");
        engine().lifecycle().finish(startRun(), BuildEnd.failed("no"));
        rig().jumpTo("02:00");

        assertThat(rig().run(first).window()).contains(new Window(null, at("00:30")));
        assertThat(rig().run(startRun()).window()).contains(new Window(at("00:30"), at("02:00")));
    }

    @Test
    void aRerunOfAnOldSlotOrAManualRunIsNotTheLastSuccess() {
        long job = rig().job("a", "0 * * * *");
        rig().runUntil("02:00");
        long old = rig().build(BuildEnd.SUCCESS);
        long latest = rig().build(BuildEnd.SUCCESS);

        engine().starter().rerun(List.of(old), RunStarter.Code.SAME, "me");
        engine().starter().runManually(job, "test", null, "me");
        rig().drain();

        assertThat(rig().ledger().find().lastSuccess(job)).map(Run::id).contains(latest);
    }

    @Test
    void theLastAttemptAtEachCommandDecides() {
        long healed = startRun();
        rig().invoke(
                        healed,
                        "build",
                        "00:31",
                        FAILED,
                        node("model.p.a", "success", 5L),
                        node("model.p.b", "error", null));
        rig().invoke(healed, "build", "00:33", SUCCESS, node("model.p.a", "success", 5L), node("test.p.t", "warn", 1L));
        engine().lifecycle().finish(healed, BuildEnd.SUCCESS);
        long ignored = startRun();
        rig().invoke(ignored, "test", "00:34", FAILED);
        rig().invoke(ignored, "run", "00:35", SUCCESS, node("model.p.view", "success", null));
        engine().lifecycle().finish(ignored, BuildEnd.SUCCESS);

        assertThat(rig().run(healed))
                .extracting(Run::status, Run::rowsAffected, Run::warnings, Run::dbtMs)
                .containsExactly(RunStatus.SUCCESS, 10L, 1, 180_000L);
        assertThat(rig().run(ignored))
                .extracting(Run::status, Run::error, Run::rowsAffected)
                .containsExactly(RunStatus.FAILED, "test broke", null);
    }

    @Test
    void aCancelIsStoredBeforeItsSignalAndASkipCanOverruleIt() {
        long id = startRun();

        engine().stopper().cancel(List.of(id), "me");
        assertThat(rig().interrupted()).containsExactly(id);
        engine().stopper().skip(List.of(id), "ops");
        rig().restartAt("00:40");

        assertThat(rig().run(id))
                .extracting(Run::status, Run::reason)
                .containsExactly(RunStatus.SKIPPED, "Skipped by ops.");
    }

    @Test
    void aRunPastItsTimeoutIsInterruptedOnceAndFails() {
        long job = engine().jobs()
                .define(new JobDefinition("a", "a", null, Rig.BUILD, Duration.ofMinutes(90), false))
                .id();
        engine().starter().runNow(job, false, "me");
        long id = rig().start();

        rig().runUntil("01:59");
        assertThat(rig().interrupted()).isEmpty();
        rig().runUntil("02:05");
        engine().lifecycle().finish(id, BuildEnd.aborted("aborted"));

        assertThat(rig().interrupted()).containsExactly(id);
        assertThat(rig().run(id))
                .extracting(Run::status, Run::error)
                .containsExactly(RunStatus.FAILED, "The run hit the job's timeout of 1h30m.");
    }

    @Test
    void aCrashKeepsTheNodesThatHadFinished() {
        long id = startRun();
        Invocation invocation = rig().ledger().invocations().open(id, "build", "dbt build");
        InvocationRecorder recorder = new InvocationRecorder(rig().ledger(), engine().clock(), invocation, text -> {});
        recorder.started();
        recorder.progress(List.of(node("model.p.a", "success", 3L), node("model.p.b", "executing", null)), 5, 100L);

        rig().restartAt("05:00");

        assertThat(rig().run(id))
                .extracting(Run::status, Run::rowsAffected, Run::peakMemoryBytes, Run::dbtSince, Run::dbtMs)
                .as("the hours of the outage are not dbt's time")
                .containsExactly(RunStatus.INTERRUPTED, 3L, 100L, null, 0L);
        assertThat(rig().ledger().invocations().nodes(invocation.id()))
                .extracting(NodeResult::status)
                .containsExactly("success", "interrupted");
    }

    @Test
    void waitingRunsFollowAnEditButARerunRepeatsTheOriginal() {
        Schedule hourly = new Schedule("0 * * * *", "UTC", CatchUp.ALL, Overlap.QUEUE);
        rig().job("a", hourly, Rig.BUILD);
        rig().runUntil("02:00");
        long original = rig().build(BuildEnd.SUCCESS);
        rig().ledger().runs().setCommit(original, "abc");
        long same = engine().starter()
                .rerun(List.of(original), RunStarter.Code.SAME, "me")
                .get(0);
        long current = engine().starter()
                .rerun(List.of(original), RunStarter.Code.CURRENT, "me")
                .get(0);

        rig().job("a", hourly, new Plan("dbt test", Options.NONE, false));

        assertThat(rig().runs())
                .extracting(Run::command)
                .containsExactly("dbt build", "dbt test", "dbt test", "dbt build", "dbt build");
        assertThat(rig().run(same).commit()).isEqualTo("abc");
        assertThat(rig().run(current).commit()).isNull();
        assertThat(rig().run(same).window()).isEqualTo(rig().run(original).window());
    }

    @Test
    void aCheckoutThatWorksAtTheSecondTryLeavesNoError() {
        long id = startRun();
        engine().lifecycle().explainFailure(id, "Git is down");
        rig().ledger().runs().setCommit(id, "abc");
        rig().invoke(id, "build", "00:31", FAILED);

        engine().lifecycle().finish(id, BuildEnd.failed("See the log"));

        assertThat(rig().run(id).error()).isEqualTo("build broke");
    }
}
