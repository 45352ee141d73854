package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.event.Connector;
import io.jenkins.plugins.dbt.core.event.EventOutcome;
import io.jenkins.plugins.dbt.core.event.SyncEvent;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.EventTable;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.Integrated;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.WaitFor;
import io.jenkins.plugins.dbt.core.work.InvocationRecorder;
import io.jenkins.plugins.dbt.testing.Graphs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntegratedTest extends WithDataJobs {
    private static final List<String> BOTH = List.of("shop", "Stripe EU");

    private static SyncEvent identified(String id, @CheckForNull Instant at) {
        return SyncEvent.plain("shop", null, id, at, null, List.of());
    }

    @Test
    void waitsForAllConnectorsAlsoAcrossARestartAndAFailedSyncIsNone() {
        long job = job("a", Integrated.of(BOTH));
        assertThat(sync("SHOP").runs()).isEmpty();
        assertThat(send(SyncEvent.plain("stripe eu", "failure", null, null, null, List.of()))
                        .outcome())
                .isEqualTo(EventOutcome.FAILED);
        rig().restartAt("00:40");
        assertThat(waiting(job).summary()).isEqualTo("Waiting for Stripe EU to sync.");

        List<Long> released = sync("stripe  eu").runs();

        assertThat(story(job)).containsExactly("00:40 connector queued");
        assertThat(rig().queue()).isEqualTo(released);
        assertThat(runsOf(job).get(0).triggeredBy()).isEqualTo("shop and Stripe EU");
        assertThat(rig().ledger().events().recent(project().id(), 9))
                .map(event -> rig().ledger().events().effects(event.id()).stream()
                        .map(EventTable.Effect::runId)
                        .toList())
                .containsExactly(released, List.of(), released);
    }

    @Test
    void eachSyncRenewsTheQuietPeriodUntilTheLongestWait() {
        long job = job("a", new Integrated(BOTH, WaitFor.ANY, Duration.ofMinutes(5), Duration.ofMinutes(10)));
        sync("shop");
        assertThat(waiting(job).dueAt()).isEqualTo(Rig.at("00:35"));
        rig().runUntil("00:34");
        sync("shop");
        rig().runUntil("00:38");
        sync("Stripe EU");
        rig().runUntil("00:50");
        rig().drain();
        sync("shop");
        rig().runUntil("01:30");

        assertThat(story(job)).containsExactly("00:40 connector success", "00:55 connector queued");
    }

    @Test
    void theLongestWaitEndsTheWaitForAMissingConnector() {
        long job = job("a", new Integrated(BOTH, WaitFor.ALL, Duration.ZERO, Duration.ofMinutes(10)));
        rig().runUntil("01:00");
        sync("shop");
        rig().runUntil("02:00");

        assertThat(story(job)).containsExactly("01:10 connector queued");
        assertThat(runsOf(job).get(0).triggeredBy()).isEqualTo("shop");
    }

    @Test
    void eventsDuringARunLeadToOneMoreAndTheNextSuccessCoversAFailure() {
        long job = job("a", Integrated.of(List.of("shop")));
        sync("shop");
        long first = rig().start();
        IntStream.range(0, 5).forEach(i -> sync("shop"));
        rig().runUntil("00:35");
        assertThat(waiting(job).summary()).isEqualTo("Runs once more when run #%d has ended.".formatted(first));
        engine().lifecycle().finish(first, BuildEnd.SUCCESS);
        rig().build(BuildEnd.failed("broke"));
        rig().runUntil("00:50");
        sync("shop");
        rig().drain();

        assertThat(runsOf(job))
                .map(run -> run.window().orElseThrow())
                .containsExactly(
                        new Window(null, Rig.at("00:30")),
                        new Window(Rig.at("00:30"), Rig.at("00:35")),
                        new Window(Rig.at("00:30"), Rig.at("00:50")));
    }

    @Test
    void slotsAreWholeSecondsThatHoldTheEventAndIncreaseWhenTheClockDoesNot() {
        job("a", Integrated.of(List.of("shop")));
        List<Instant> slots = new ArrayList<>();
        for (String time : List.of("2027-01-02T01:00:00.400Z", "2027-01-02T01:00:00.900Z", "00:45")) {
            rig().jumpTo(time);
            sync("shop");
            slots.addAll(rig().drain());
        }

        assertThat(slots)
                .map(Instant::toString)
                .containsExactly("2027-01-02T01:00:01Z", "2027-01-02T01:00:02Z", "2027-01-02T01:00:03Z");
    }

    @Test
    void aSlotCanBeSkippedAndRerunAndAPauseSkipsSlotsWithoutReplayingThem() {
        long job = job("a", Integrated.of(List.of("shop")));
        List<Long> first = sync("shop").runs();
        engine().stopper().skip(first, "me");
        engine().jobs().pause(job, "me");
        rig().jumpTo("00:31");
        IntStream.range(0, 50).forEach(i -> sync("shop"));
        engine().jobs().resume(job);
        rig().runUntil("00:40");
        assertThat(rig().drain())
                .as("what came in the second before the resume")
                .hasSize(1);
        engine().starter().rerun(first, RunStarter.Code.SAME, "me");

        assertThat(story(job))
                .containsExactly(
                        "00:30 connector skipped",
                        "00:31 connector skipped",
                        "00:31 connector success",
                        "00:30 rerun queued");
        rig().jumpTo("2027-01-09T00:00:00Z");
        assertThat(engine().retention().removeOlderThan(Duration.ofDays(1)))
                .as("the skipped runs")
                .isEqualTo(2);
    }

    @Test
    void aRepeatStartsNothingAfterARestartNorOnceItsDeliveryIsForgotten() {
        long job = job("a", Integrated.of(List.of("shop")));
        SyncEvent event = identified("7", Rig.at("00:29"));
        send(event);
        rig().drain();
        rig().restartAt("2027-01-03T00:00:00Z");
        engine().retention().removeOlderThan(Duration.ofHours(1));
        IntStream.range(0, 1_001).forEach(i -> send(SyncEvent.aside(SyncEvent.Kind.TEST, null, null)));
        assertThat(rig().ledger().events().recent(project().id(), 2_000)).hasSize(1_000);
        assertThat(send(identified("7", null)).outcome()).isEqualTo(EventOutcome.REPEAT);

        rig().restartAt("2027-03-01T00:00:00Z");
        engine().retention().removeOlderThan(Duration.ofHours(1));

        assertThat(rig().ledger().events().forgetDeliveries(rig().now()))
                .as("any left")
                .isFalse();
        assertThat(send(event).outcome()).isEqualTo(EventOutcome.REPEAT);
        assertThat(runsOf(job)).hasSize(1);
        assertThat(send(identified("8", rig().now())).runs()).hasSize(1);
    }

    @Test
    void connectorsComeFromTheLineageAndFollowIt() {
        long job = job("a", Integrated.of(List.of()));
        rig().ledger().transformations().place(job, project().id(), Graphs.ids("orders"));
        assertThat(sync("till").outcome()).isEqualTo(EventOutcome.UNKNOWN);
        assertThat(waiting(job).problem()).contains("shows no connector");
        Graph graph = Graphs.of(
                "source:till.t\nsource:bank.t\nsource:desk.t\norders source:till.t source:bank.t\ntickets source:desk.t");
        rig().ledger().graphs().add(graph.hash(), graph);
        rig().ledger().projects().setGraph(project().id(), graph.hash(), rig().now());

        assertThat(sync("desk").outcome()).isEqualTo(EventOutcome.UNKNOWN);
        assertThat(sync("till").runs()).isEmpty();
        assertThat(sync("bank").runs()).hasSize(1);
    }

    @Test
    void anEventStaysInItsProjectAndPassesByTheJobsThatItsSenderMayNotStart() {
        long allowed = job("a", Integrated.of(List.of("shop")));
        long other = job("b", Integrated.of(List.of("shop")));
        long outside = rig().job("c", Schedule.of(Integrated.of(List.of("shop"))), Rig.BUILD);

        engine().events().receive(project(), identified("1", null), job -> job != other);

        assertThat(rig().runs()).map(Run::jobId).containsExactly(allowed);
        assertThat(waiting(outside).problem()).contains("not in a dbt project");
    }

    @Test
    void aSavedScheduleKeepsWhatHasArrivedUnlessItIsOfAnotherKind() {
        long job = job("a", Integrated.of(BOTH));
        sync("shop");
        job("a", new Integrated(BOTH, WaitFor.ANY, Duration.ZERO, null));
        assertThat(rig().drain()).hasSize(1);

        job("a", Integrated.of(BOTH));
        sync("shop");
        rig().job("a", "@yearly");
        job("a", Integrated.of(BOTH));

        assertThat(waiting(job).summary()).isEqualTo("Waiting for shop and Stripe EU to sync.");
    }

    @ParameterizedTest
    @CsvSource({
        "dbt build -s orders, SUCCESS, till",
        "dbt build -s orders, FAILED, desk till",
        "dbt build -s source_status:fresher+, SUCCESS, desk till"
    })
    void whatARunHappenedToBuildDoesNotNarrowTheConnectors(String command, RunStatus end, String connectors) {
        long job = rig().job("a", Schedule.of(Integrated.of(List.of())), new Plan(command, Options.NONE, false));
        Graph graph = Graphs.of("source:till.t\nsource:desk.t\norders source:till.t\ntickets source:desk.t");
        rig().ledger().graphs().add(graph.hash(), graph);
        engine().starter().runNow(job, false, "me");
        long run = rig().start();
        InvocationRecorder recorder = new InvocationRecorder(
                rig().ledger(), engine().clock(), rig().ledger().invocations().open(run, "build", command), text -> {});
        recorder.started();
        recorder.finished();
        recorder.close(new InvocationResult(
                InvocationResult.Status.SUCCESS,
                0,
                null,
                List.of(Rig.node(Graphs.id("orders"), "success", null)),
                true,
                "1.11.7",
                1L,
                MemoryProfile.EMPTY,
                graph.hash(),
                graph,
                List.of()));
        engine().lifecycle().finish(run, new BuildEnd(end, null));

        assertThat(waiting(job).items()).map(Waiting.Item::name).containsExactly(connectors.split(" "));
    }

    @Test
    void retentionKeepsOnlyTheLatestConnectors() {
        sync("first");
        rig().jumpTo("00:31");
        rig().ledger()
                .change(() -> IntStream.range(0, 1_000)
                        .forEach(i -> rig().ledger()
                                .events()
                                .noteSync(
                                        project().id(),
                                        new Connector(Connector.Sender.PLAIN, null, "load " + i),
                                        identified("1", null),
                                        rig().now())));
        engine().retention().removeOlderThan(Duration.ofDays(1));

        rig().jumpTo("00:32");
        send(SyncEvent.plain("first", "failure", null, null, null, List.of()));

        assertThat(rig().ledger().events().lastSyncs(project().id()).get(0).succeededAt())
                .as("its forgotten success")
                .isNull();
    }
}
