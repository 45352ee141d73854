package io.jenkins.plugins.dbt.core.sharing;

import static io.jenkins.plugins.dbt.core.engine.Rig.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.engine.BuildEnd;
import io.jenkins.plugins.dbt.core.engine.Rig;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.DebugReport.Reach;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The models are {@code stg}, then the ephemeral {@code glue}, then {@code mid}, and from that {@code a} and {@code b}. */
class SharingTest {

    private static final Graph GRAPH = new Graph(List.of(
            model("stg", "view"),
            model("glue", "ephemeral", "model.p.stg"),
            model("mid", "table", "model.p.glue"),
            model("a", "table", "model.p.mid"),
            model("b", "table", "model.p.mid"),
            new Graph.Node("unit_test.p.b.adds", "b.adds", "unit_test", null, null, List.of("model.p.b"))));

    private final List<String> console = new ArrayList<>();
    private Rig rig;
    private long first;
    private long second;
    private Reach reach = Reach.EVERY_AGENT;
    private String windowStart = "00:00";
    private Workspace workspace = new Workspace("/w", null, "/s", "dbt", Map.of(), List.of());

    private static Graph.Node model(String name, String materialization, String... parents) {
        return new Graph.Node("model.p." + name, name, "model", null, materialization, List.of(parents));
    }

    @BeforeEach
    void addTwoJobsToAProject(@TempDir Path folder) {
        rig = new Rig(folder);
        first = rig.job("first", null);
        second = rig.job("second", null);
        long project = rig.ledger().projects().define("p", Map.of()).id();
        List.of(first, second).forEach(job -> rig.ledger().transformations().place(job, project, List.of()));
        rig.ledger().graphs().add(GRAPH.hash(), GRAPH);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    /** A started run, with what it takes to ask and tell its part in the project. */
    private final class Part {
        private final long id;
        private final Sharing sharing;
        private final Request request;

        Part(long job, RunTrigger trigger, String slot, String commit, String commands) {
            Window window = new Window(Rig.at(windowStart), Rig.at(slot));
            id = rig.ledger().runs().enqueue(NewRun.of(rig.ledger().jobs().get(job), trigger, null, window), rig.now());
            rig.engine().lifecycle().start(id, 1, Map.of(), rig.now());
            rig.ledger().runs().setCommit(id, commit);
            rig.ledger().runs().setAgent(id, "agent of " + job);
            Run run = rig.run(id);
            SharedModels.Memory memory =
                    rig.engine().sharedModels().memoryOf(run).orElseThrow();
            memory.reaches().put(job, new SharedModels.Learnt<>(SharedModels.Version.of(run, ""), reach));
            List<DbtCommand> plan = DbtCommand.parseLines(commands);
            sharing = new Sharing(rig.ledger(), new LocalHost(), run, memory, plan, "", console::add);
            request = new Request(plan.get(plan.size() - 1), window, false, null, 0);
        }

        Part builds(NodeResult... nodes) {
            sharing.record(
                    workspace,
                    request,
                    new InvocationResult(
                            InvocationResult.Status.SUCCESS,
                            0,
                            null,
                            List.of(nodes),
                            true,
                            null,
                            null,
                            MemoryProfile.EMPTY,
                            GRAPH.hash(),
                            null,
                            List.of()));
            return this;
        }

        List<String> done() throws IOException {
            return sharing.doneNodes(workspace, request).orElse(Set.of()).stream()
                    .map(NodeIds::name)
                    .toList();
        }

        Admission.Claim claim() {
            return new Admission.Claim(
                    id,
                    "build",
                    null,
                    rig.engine().sharedModels().footprint(id, "").orElseThrow());
        }
    }

    private Part scheduled(long job, String slot) {
        return new Part(job, RunTrigger.SCHEDULE, slot, "c1", "build");
    }

    private static NodeResult ok(String model) {
        return node("model.p." + model, "success", null);
    }

    @Test
    void leavesOutWhatAnotherJobBuiltForTheSlotButNoTestAndNoFailure() throws IOException {
        Part built = scheduled(first, "01:00")
                .builds(ok("stg"), ok("mid"), node("model.p.a", "error", null), node("test.p.t", "pass", null));
        Part next = scheduled(second, "01:00");

        assertThat(next.done()).containsExactlyInAnyOrder("stg", "mid");
        next.sharing.leftOut(List.of("model.p.stg", "model.p.mid"));
        assertThat(console).singleElement().asString().contains("run #" + built.id, ": mid, stg.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SCHEDULE | 02:00 | c1 | build
            SCHEDULE | 01:00 | c2 | build
            SCHEDULE | 01:00 | c1 | build --target prod
            SCHEDULE | 01:00 | c1 | build --vars {a:1}
            SCHEDULE | 01:00 | c1 | build --full-refresh
            SCHEDULE | 01:00 | c1 | build --empty
            SCHEDULE | 01:00 | c1 | run-operation load;build
            SCHEDULE | 01:00 | c1 | test
            RERUN    | 01:00 | c1 | build
            RETRY    | 01:00 | c1 | build
            MANUAL   | 01:00 | c1 | build
            """)
    void buildsEverythingWhereTheResultCouldDifferOrAPersonAsked(
            RunTrigger trigger, String slot, String commit, String commands) throws IOException {
        scheduled(first, "01:00").builds(ok("stg"));

        assertThat(new Part(
                                second,
                                trigger,
                                slot,
                                commit,
                                commands.replace(';', '\n').replace("{a:1}", "'a: 1'"))
                        .done())
                .isEmpty();
    }

    @Test
    void jobsWhoseVarsReadTheEnvironmentShareNothing() throws IOException {
        String command = "build --vars \"since: '{{ env_var(''DBT_SLOT_START'') }}'\"";
        new Part(first, RunTrigger.SCHEDULE, "01:00", "c1", command).builds(ok("stg"));

        assertThat(new Part(second, RunTrigger.SCHEDULE, "01:00", "c1", command).done())
                .isEmpty();
    }

    @Test
    void aBackfillSharesOnlyASlotThatItHasNotTried() throws IOException {
        scheduled(first, "01:00").builds(ok("stg"));
        Part once = new Part(second, RunTrigger.BACKFILL, "01:00", "c1", "build");
        assertThat(once.done()).containsExactly("stg");
        rig.engine().lifecycle().finish(once.id, BuildEnd.SUCCESS);

        assertThat(new Part(second, RunTrigger.BACKFILL, "01:00", "c1", "build").done())
                .isEmpty();
    }

    @Test
    void aModelThatWasSinceBuiltForAnotherSlotIsBuiltAgainWithItsChildren() throws IOException {
        scheduled(first, "01:00").builds(ok("stg"), ok("mid"));
        scheduled(first, "02:00").builds(ok("stg"));

        assertThat(scheduled(second, "01:00").done()).isEmpty();
    }

    @Test
    void aModelThatIsOlderThanItsInputIsBuiltAgain() throws IOException {
        scheduled(first, "01:00").builds(ok("mid")).builds(ok("stg"));

        assertThat(scheduled(second, "01:00").done()).containsExactly("stg");
    }

    @Test
    void nothingIsTakenFromARunWhoseHookFailedOrWhoseAgentWasLost() throws IOException {
        scheduled(first, "01:00").builds(ok("stg"), node("operation.p.hook", "error", null));
        assertThat(scheduled(second, "01:00").done()).isEmpty();

        scheduled(first, "02:00").builds(ok("stg")).sharing.forgetBuilt();
        assertThat(scheduled(second, "02:00").done()).isEmpty();
    }

    @Test
    void aModelIsNotDoneUntilItsUnitTestsHavePassed() throws IOException {
        scheduled(first, "01:00").builds(ok("stg"), ok("mid"), ok("b"));
        assertThat(scheduled(second, "01:00").done()).containsExactlyInAnyOrder("stg", "mid");

        scheduled(first, "02:00").builds(ok("stg"), ok("mid"), ok("b"), node("unit_test.p.b.adds", "pass", null));
        assertThat(scheduled(second, "02:00").done()).contains("b");
    }

    @Test
    void anOperationMayChangeAnyModel() throws IOException {
        scheduled(first, "01:00").builds(ok("stg"));
        Part operation = new Part(first, RunTrigger.RUN_NOW, "01:01", "c1", "run-operation clean").builds();
        operation.sharing.completed(workspace);

        assertThat(scheduled(second, "01:00").done()).isEmpty();
        assertThat(rig.engine()
                        .sharedModels()
                        .footprint(operation.id, "")
                        .orElseThrow()
                        .models())
                .isNull();
    }

    @Test
    void aQueuedRunIsNotPassedByALaterOneThatSharesItsModels() {
        QueueLine line = rig.engine().line();
        Admission.Claim later = new Admission.Claim(3, "build", null, new Footprint(1, Set.of("b")));
        rig.engine().admission().tryAcquire(new Admission.Claim(1, "build", null, new Footprint(1, Set.of("a"))));
        assertThat(line.obstacle(2, new Admission.Claim(2, "build", null, new Footprint(1, null)), List.of()))
                .isPresent();

        assertThat(line.obstacle(3, later, List.of()).orElseThrow()).contains("run #2");
        rig.jumpTo("00:31");
        assertThat(line.obstacle(3, later, List.of()))
                .as("once the queue has stopped asking for the first")
                .isEmpty();
    }

    @Test
    void nothingIsTakenFromAWarehouseOnAnotherAgent() throws IOException {
        reach = Reach.ONE_AGENT;
        scheduled(first, "01:00").builds(ok("stg"));

        assertThat(scheduled(second, "01:00").done()).isEmpty();
    }

    @Test
    void runsGoTogetherOnlyWhenTheirModelsAreKnownForTheCommitAndDiffer() {
        Admission admission = rig.engine().admission();
        Part a = scheduled(first, "01:00").builds(ok("a"));
        Part b = scheduled(second, "01:00").builds(ok("b"));
        assertThat(admission.obstacle(b.claim(), List.of(a.claim())))
                .contains("Waiting for run #" + a.id + " of the same dbt project, which may build the same models.");

        a.sharing.completed(workspace);
        b.sharing.completed(workspace);
        assertThat(admission.obstacle(b.claim(), List.of(a.claim()))).isEmpty();

        Part newCode = new Part(second, RunTrigger.SCHEDULE, "02:00", "c2", "build");
        assertThat(admission.obstacle(newCode.claim(), List.of(a.claim()))).isPresent();

        newCode.builds(ok("a"), ok("b")).sharing.completed(workspace);
        assertThat(admission.obstacle(newCode.claim(), List.of(a.claim())).orElseThrow())
                .endsWith("also builds a.");
    }

    @Test
    void aSelectionThatCanChangeByItselfIsNeverKnown() {
        Part part = new Part(first, RunTrigger.SCHEDULE, "01:00", "c1", "build --select $MODELS").builds(ok("a"));
        part.sharing.completed(workspace);

        assertThat(rig.engine()
                        .sharedModels()
                        .footprint(part.id, "")
                        .orElseThrow()
                        .models())
                .isNull();
    }

    @Test
    void aRunThatTurnsOutToNeedMoreGivesUpItsClaimWhileItWaits() throws Exception {
        Admission admission = rig.engine().admission();
        Footprint unknown = new Footprint(1, null);
        admission.tryAcquire(new Admission.Claim(1, "build", null, new Footprint(1, Set.of("a"))));
        admission.tryAcquire(new Admission.Claim(2, "build", null, new Footprint(1, Set.of("b"))));
        List<Callable<Boolean>> runs = Stream.of(1, 2)
                .<Callable<Boolean>>map(id -> () -> {
                    Admission.Claim wider = new Admission.Claim(id, "build", null, unknown);
                    admission.acquire(wider, reason -> {});
                    return admission.release(wider::equals);
                })
                .toList();

        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            for (Future<Boolean> run : threads.invokeAll(runs, 1, TimeUnit.MINUTES)) {
                assertThat(run.get()).isTrue();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void sharesNothingWithABuildInWhichAVariableOfTheProfileHasAnotherValue(@TempDir Path folder) throws IOException {
        String project = RealDbt.project(folder, Map.of("profiles.yml", "host: \"{{ env_var('PGHOST') }}\""))
                .toString();
        workspace = new Workspace(project, null, "/s", "dbt", Map.of("PGHOST", "eu", "BUILD_ID", "1"), List.of());
        Part builder = new Part(first, RunTrigger.SCHEDULE, "01:00", "abc", "build");
        assertThat(builder.done()).isEmpty();
        builder.builds(Rig.node("model.p.stg", "success", null));

        workspace = new Workspace(project, null, "/s", "dbt", Map.of("PGHOST", "us", "BUILD_ID", "1"), List.of());
        Part other = new Part(second, RunTrigger.SCHEDULE, "01:00", "abc", "build");
        assertThat(other.done()).isEmpty();
        workspace = new Workspace(project, null, "/s", "dbt", Map.of("PGHOST", "eu", "BUILD_ID", "2"), List.of());
        assertThat(other.done()).containsExactly("stg");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select 1                                | true
            select '{{ var('slot_start') }}'        | false
            os.environ['DBT_SLOT_START']            | false
            """)
    void jobsWithDifferentWindowsShareASlotIfTheProjectCannotTell(String model, boolean shared, @TempDir Path folder)
            throws IOException {
        String project =
                RealDbt.project(folder, Map.of("models/stg.sql", model)).toString();
        workspace = new Workspace(project, null, "/s", "dbt", Map.of(), List.of());
        Part daily = scheduled(first, "03:00");
        assertThat(daily.done()).isEmpty();
        daily.builds(ok("stg"));

        windowStart = "02:00";
        assertThat(scheduled(second, "03:00").done().contains("stg")).isEqualTo(shared);
    }

    @Test
    void aRunWaitsForAJobThatSharesItsModelsToReachItsSlot() {
        for (long job : List.of(first, second)) {
            Part known = scheduled(job, "00:10").builds(ok("stg"));
            known.sharing.completed(workspace);
            rig.engine().lifecycle().finish(known.id, BuildEnd.SUCCESS);
        }
        long ahead = backfilled(first, "03:00");
        long behind = backfilled(second, "02:00");
        assertThat(obstacle(ahead))
                .as("while the other job will not run that slot")
                .isEmpty();

        backfilled(second, "03:00");
        assertThat(obstacle(ahead).orElseThrow()).contains("run #" + behind, "for an earlier slot");
        assertThat(obstacle(behind)).isEmpty();

        rig.engine().lifecycle().start(behind, 2, Map.of(), rig.now());
        rig.engine().lifecycle().finish(behind, BuildEnd.SUCCESS);
        assertThat(obstacle(ahead)).isEmpty();
    }

    private long backfilled(long job, String slot) {
        Window window = new Window(null, Rig.at(slot));
        return rig.ledger()
                .runs()
                .enqueue(NewRun.of(rig.ledger().jobs().get(job), RunTrigger.BACKFILL, "me", window), rig.now());
    }

    private Optional<String> obstacle(long run) {
        Footprint footprint = rig.engine().sharedModels().expectation(run).get().orElseThrow();
        return rig.engine().line().obstacle(run, new Admission.Claim(run, "build", null, footprint), List.of());
    }
}
