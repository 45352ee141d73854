package io.jenkins.plugins.dbt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.BulkChange;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.project.DbtProject;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.testing.Chromium;
import io.jenkins.plugins.dbt.testing.Tab;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/** The dashboard of a project with 1,000 transformations, each with a schedule and a history. */
@WithJenkins
class DashboardBench {
    @RegisterExtension
    static final Report REPORT = new Report();

    @RegisterExtension
    static final Chromium CHROMIUM = new Chromium();

    private static final int JOBS = Integer.getInteger("bench.jobs", 1_000);
    private static final int RUNS_OF_A_JOB = 30;
    private static final int TARGET_MS = 1_000;

    @Test
    void measure(JenkinsRule jenkins) throws Exception {
        RunsBench.cacheViews();
        jenkins.jenkins.setNumExecutors(0);
        DbtProject project = jenkins.jenkins.createProject(DbtProject.class, "shop");
        project.setConnectors(IntStream.range(0, 100)
                .mapToObj(i -> "app_" + i + ": Connector " + i / 5)
                .collect(Collectors.joining("\n")));
        Ledger ledger = DbtService.engine().ledger();
        Graph graph = graph();
        ledger.graphs().add(graph.hash(), graph);
        ledger.projects().setGraph(ledger.projects().named("shop").orElseThrow().id(), graph.hash(), Instant.now());
        int distantHour = LocalTime.now(ZoneOffset.UTC).plusHours(12).getHour();
        for (int number = 0; number < JOBS; number++) {
            DbtJob job = project.createProject(DbtJob.class, "mart_" + number);
            try (BulkChange change = new BulkChange(job)) {
                job.setOutputModel("model.shop.mart_" + number, "+mart_" + number);
                job.addTrigger(new DbtScheduleTrigger("H " + distantHour + " * * *"));
                change.commit();
            }
        }
        new History(ledger).addRuns(JOBS * RUNS_OF_A_JOB);
        JsonNode rows =
                DbtJenkins.api(jenkins).get("transformations?project=shop").get("transformations");
        assertThat(rows)
                .hasSize(JOBS)
                .allMatch(row ->
                        row.get("connectors").asInt() > 0 && row.get("recent").size() == 10);

        REPORT.heading(
                String.format(Locale.ROOT, "From a click to the first row of the dashboard of %,d jobs, median", JOBS));
        Tab tab = CHROMIUM.open(jenkins.getURL().toString());
        REPORT.figure("a project", RunsBench.load(tab, "job/shop/").median(), "ms", TARGET_MS);
        REPORT.figure("the Jobs tab", RunsBench.load(tab, "dbt/jobs").median(), "ms", TARGET_MS);
    }

    /** Each mart reads two of a hundred staging models, and each of those a source with a connector. */
    private static Graph graph() {
        List<Graph.Node> nodes = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            nodes.add(source(i));
            nodes.add(new Graph.Node(
                    "model.shop.stg_" + i,
                    "stg_" + i,
                    "model",
                    null,
                    "view",
                    List.of(source(i).id())));
        }
        for (int i = 0; i < JOBS; i++) {
            List<String> parents = List.of("model.shop.stg_" + i % 100, "model.shop.stg_" + i * 7 % 100);
            nodes.add(new Graph.Node("model.shop.mart_" + i, "mart_" + i, "model", null, "table", parents));
        }
        return new Graph(nodes);
    }

    private static Graph.Node source(int number) {
        return new Graph.Node(
                "source.shop.app_" + number + ".events", "app_" + number + ".events", "source", null, null, List.of());
    }
}
