package io.jenkins.plugins.dbt.core.api;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static io.jenkins.plugins.dbt.testing.Graphs.id;
import static io.jenkins.plugins.dbt.testing.Graphs.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.engine.BuildEnd;
import io.jenkins.plugins.dbt.core.engine.Rig;
import io.jenkins.plugins.dbt.core.engine.RunStarter;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.Graphs;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineageApiTest extends WithApi {
    private static final String MODELS = """
            source:till.sales
            source:desk.tickets
            stg source:till.sales
            orders stg
            support stg source:desk.tickets
            test:unique stg""";
    private static final Graph OLD = Graphs.of(MODELS);
    private static final Graph NEW = Graphs.of(MODELS + "\nadded orders");

    private Ledger ledger() {
        return rig().ledger();
    }

    private ProjectEntry project() {
        return ledger().projects().named("shop").orElseThrow();
    }

    @BeforeEach
    void testTheProject() {
        ledger().projects().define("shop", Map.of());
        ledger().graphs().add(OLD.hash(), OLD);
        ledger().projects().setGraph(project().id(), OLD.hash(), rig().now());
    }

    private long job(String name, String... outputs) {
        long id = rig().job(name, null);
        ledger().transformations().place(id, project().id(), ids(outputs));
        return id;
    }

    private long runNow(long job, @CheckForNull Graph graph, String... results) {
        rig().jumpTo(rig().now().plusSeconds(60).toString());
        engine().starter().runNow(job, false, "me");
        return finish(rig().start(), graph, results);
    }

    /** Each result is a short id, a status, and perhaps milliseconds. */
    private long finish(long run, @CheckForNull Graph graph, String... results) {
        NodeResult[] nodes = Stream.of(results)
                .map(result -> (result + " 100").split(" "))
                .map(words -> new NodeResult(
                        id(words[0]), words[1], null, Long.valueOf(words[2]), 7L, null, null, null, null))
                .toArray(NodeResult[]::new);
        boolean failed = nodes.length == 0 || Totals.of(List.of(nodes)).error() > 0;
        rig().invoke(
                        run,
                        "build",
                        rig().now().plusSeconds(5).toString(),
                        failed ? Status.FAILED : Status.SUCCESS,
                        nodes);
        if (graph != null) {
            ledger().graphs().add(graph.hash(), graph);
            ledger().invocations()
                    .of(run)
                    .all()
                    .forEach(it -> ledger().invocations().setGraph(it.id(), graph.hash()));
        }
        engine().lifecycle().finish(run, BuildEnd.SUCCESS);
        return run;
    }

    /** Reports a node as started, in the run at the head of the queue. */
    private long begin(String node) {
        long run = rig().start();
        List<NodeResult> started = List.of(Rig.node(id(node), "started", null));
        long invocation = ledger().invocations().open(run, "build", "dbt build").id();
        ledger().invocations().progress(invocation, started, Totals.of(started), 1, null);
        return run;
    }

    /** The models of a view, each with its status or {@code -}. */
    private String models(String query) throws IOException {
        Map<String, String> statuses = new TreeMap<>();
        ApiClient.list(get("lineage?" + query).at("/graph/nodes")).stream()
                .filter(node -> node.get("type").asText().equals("model"))
                .forEach(node -> statuses.put(
                        node.get("name").asText(), node.at("/latest/status").asText("-")));
        return statuses.toString();
    }

    private Optional<Integer> connectorCount(long job) {
        return engine().lineages()
                .connectorCount(
                        ledger().jobs().get(job), ledger().transformations().of(job), project());
    }

    @Test
    void hasALineageBeforeAnyRun() throws IOException {
        long orders = job("orders", "orders");
        rig().job("alone", null);

        assertThat(models("job=orders")).isEqualTo("{orders=-, stg=-}");
        assertThat(models("project=shop")).isEqualTo("{orders=-, stg=-, support=-}");
        assertThat(get("lineage?job=alone").get("graph").isNull()).isTrue();
        assertThat(connectorCount(orders)).contains(1);
        assertThat(column(get("models?project=shop").get("models"), "selector"))
                .containsExactly("shop.orders", "shop.stg", "shop.support");
        assertThat(column(get("lineage/search?job=orders&text=s").get("nodes"), "name"))
                .startsWith("stg")
                .doesNotContain("support");
        assertThat(column(get("lineage/node?project=shop&id=" + id("stg")).get("schedules"), "job"))
                .containsExactly("orders");
    }

    @Test
    void narrowsAJobWithoutOutputsToWhatItBuilds() throws IOException {
        long job = job("a");
        assertThat(connectorCount(job)).contains(2);

        runNow(job, OLD, "support success");
        runNow(job, OLD, "orders success");

        assertThat(models("job=a")).isEqualTo("{orders=success, stg=-}");
        assertThat(connectorCount(job)).contains(1);
        assertThat(get("lineage/node?job=a&id=" + id("orders")).get("schedules"))
                .hasSize(1);
        assertThat(get("lineage/node?job=a&id=" + id("support")).get("schedules"))
                .isEmpty();
    }

    @Test
    void isNotMovedBackByARerunOrAManualRun() throws IOException {
        long job = job("a");
        long first = runNow(job, OLD, "stg success", "orders success");
        runNow(job, NEW, "stg success", "orders success", "added success");
        runNow(job, NEW, "stg success", "orders error", "added skipped");
        String failing = "{added=skipped, orders=error, stg=success}";

        engine().starter().rerun(List.of(first), RunStarter.Code.SAME, "me");
        long rerun = begin("stg");
        assertThat(models("job=a")).isEqualTo(failing);
        finish(rerun, OLD, "stg success", "orders success");
        assertThat(models("job=a")).isEqualTo(failing);
        assertThat(models("run=" + rerun)).isEqualTo("{orders=success, stg=success}");

        engine().starter().runManually(job, "build", "orders support", "me");
        finish(rig().start(), OLD, "orders success", "support success");
        assertThat(models("job=a")).isEqualTo("{added=skipped, orders=success, stg=success}");
        assertThat(models("project=shop")).isEqualTo("{added=skipped, orders=success, stg=success, support=success}");
    }

    @Test
    void showsAModelAsRepairedWhicheverJobRepairedIt() throws IOException {
        long first = runNow(job("a", "orders"), OLD, "stg error");
        runNow(job("b", "support"), OLD, "stg error");

        engine().starter().retry(List.of(first), "me");
        finish(rig().start(), OLD, "stg success");

        assertThat(models("job=b")).isEqualTo("{stg=success, support=-}");
    }

    @Test
    void keepsAJobWithItsOwnConnectionApartFromTheProject() throws IOException {
        long other = job("other");
        ledger().transformations().setOwnConnection(other, true);
        assertThat(get("lineage?job=other").get("graph").isNull()).isTrue();

        runNow(job("a", "orders"), OLD, "orders success");
        runNow(other, NEW, "added success", "stg success");

        assertThat(models("project=shop")).isEqualTo("{orders=success, stg=-, support=-}");
        assertThat(models("job=other")).isEqualTo("{added=success, orders=-, stg=success}");
    }

    @Test
    void looksPastASuccessThatLeftNoGraph() throws IOException {
        long job = job("a", "orders");
        long good = runNow(job, NEW, "orders success");
        runNow(job, OLD, "orders error");

        long blind = runNow(job, null, "orders success");

        assertThat(rig().run(blind).status().word()).isEqualTo("success");
        for (String subject : List.of("job=a", "project=shop")) {
            assertThat(get("lineage?" + subject).at("/graph/run").asLong()).isEqualTo(good);
            assertThat(get("lineage?" + subject).at("/problem/run").asLong()).isEqualTo(blind);
        }
    }

    @Test
    void showsARunLiveOnItsJobsGraph() throws IOException {
        long job = job("a", "orders");
        runNow(job, OLD, "stg success", "orders success");
        engine().starter().runNow(job, false, "me");

        long run = begin("stg");

        assertThat(models("job=a")).isEqualTo("{orders=success, stg=started}");
        assertThat(models("run=" + run)).isEqualTo("{orders=-, stg=started}");
    }

    @Test
    void keepsTheLastGoodGraphAndSaysWhy() throws IOException {
        long job = job("a", "orders");
        ledger().projects().setGraphProblem(project().id(), "It is cut off.");
        assertThat(get("lineage?project=shop").at("/problem/cause").asText()).isEqualTo("It is cut off.");
        allow("shop", Viewer.Right.READ);
        assertThat(get("lineage?project=shop").toString())
                .contains("Save & Test left no")
                .doesNotContain("cut off");
        long good = runNow(job, OLD, "orders success");
        assertThat(get("lineage?job=a").get("problem").isNull()).isTrue();

        long broken = runNow(job, null);

        for (String subject : List.of("project=shop", "job=a", "run=" + broken)) {
            JsonNode answer = get("lineage?" + subject);
            assertThat(answer.at("/graph/run").asLong()).isEqualTo(good);
            assertThat(answer.at("/problem/message").asText()).contains("#" + broken + " left no manifest");
            assertThat(answer.at("/problem/cause").asText()).contains("build broke");
        }
        runNow(job, NEW, "added error");
        assertThat(get("lineage?job=a").at("/problem/message").asText()).contains("failed on a changed project");
    }

    @Test
    void showsOnlyRunsOfJobsThatTheViewerMayRead() throws IOException {
        long open = runNow(job("open", "orders"), OLD, "stg success");
        long hidden = runNow(job("hidden", "support"), NEW, "stg error");
        String stg = "?project=shop&id=" + id("stg");
        assertThat(models("job=open")).contains("stg=error");
        assertThat(get("lineage/history" + stg).get("results")).hasSize(2);

        allow("hidden");
        allow("open", Viewer.Right.READ);

        assertThat(models("project=shop")).isEqualTo("{orders=-, stg=success, support=-}");
        assertThat(column(get("lineage/history" + stg).get("results"), "run")).containsExactly("" + open);
        assertThat(get("lineage/node" + stg).toString())
                .doesNotContain("hidden")
                .contains("permission Job/Build on open");
        assertThat(call("GET", "lineage?run=" + hidden, "").status()).isEqualTo(404);
        assertThat(call("GET", "lineage?job=hidden", "").status()).isEqualTo(404);
        allow("shop");
        assertThat(call("GET", "models?project=shop", "").status()).isEqualTo(404);
    }

    @Test
    void givesThirtyResultsWithSlowdownsAndForgetsRemovedRuns() throws IOException {
        long job = job("a");
        runNow(job, OLD, "support success");
        for (int i = 0; i < 35; i++) {
            runNow(job, OLD, "stg success", "orders success " + (i == 34 ? 9000 : 2000));
        }

        JsonNode results = get("lineage/history?job=a&id=" + id("orders")).get("results");

        assertThat(column(results, "usualMs")).hasSize(30).endsWith("null", "2000");
        assertThat(models("project=shop")).contains("support=success");
        engine().retention().removeOlderThan(Duration.ofMinutes(10));
        assertThat(models("project=shop")).isEqualTo("{orders=success, stg=success, support=-}");
    }

    @Test
    void opensALongLogAtTheCauseOfANodesFailure() throws IOException {
        long run = runNow(job("a"), OLD, "orders error");
        String filler = "03:00:00  1 of 9 PASS other\n".repeat(50_000);
        String cause = "03:00:02  Runtime Error in model orders (models/orders.sql)";
        appendToLog(
                "03:00:01  2 of 9 ERROR creating sql table model main.orders ...\n" + filler + cause + "\n" + filler);

        JsonNode piece = get("runs/" + run + "/log?node=" + id("orders"));

        assertThat(piece.get("text")
                        .asText()
                        .lines()
                        .skip(piece.get("line").asInt())
                        .findFirst())
                .contains(cause);
        assertThat(get("runs/" + run + "/log?node=" + id("stg")).get("line").isNull())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lineage                                  | 400 | exactly one of
            lineage?project=shop&run=1               | 400 | exactly one of
            lineage?project=nope                     | 404 | no dbt project "nope"
            lineage?project=shop&limit=401           | 400 | from 1 to 400
            lineage?project=shop&depth=0             | 400 | from 1 to 400
            lineage?project=shop&focus=nope          | 400 | no node "nope"
            lineage?project=shop&connectors=till%0Ax | 400 | no connector "x"
            lineage?project=shop&expand=x            | 400 | is no fold
            lineage/node?project=shop&id=nope        | 404 | no node "nope"
            lineage/history?project=shop             | 400 | "id" is missing
            lineage/search?project=shop&text=+       | 400 | "text" is missing
            """)
    void refusesABadQuestion(String address, int status, String message) throws IOException {
        ApiClient.Reply reply = call("GET", address, "");

        assertThat(reply.error()).contains(message);
        assertThat(reply.status()).isEqualTo(status);
    }
}
