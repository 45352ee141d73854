package io.jenkins.plugins.dbt.bench;

import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.project.DbtProject;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.testing.Chromium;
import io.jenkins.plugins.dbt.testing.Graphs;
import io.jenkins.plugins.dbt.testing.Tab;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/** The graph in a browser, on a project with two tests for each model and a job that has built all of it 30 times. */
@WithJenkins
class LineageBench {
    @RegisterExtension
    static final Report REPORT = new Report();

    @RegisterExtension
    static final Chromium CHROMIUM = new Chromium();

    private static final int RUNS = 30;
    private static final int WARM_UPS = 10;
    private static final int PAGE_TARGET_MS = 1_000;
    private static final int CLICK_TARGET_MS = 100;

    /** Gives the time until the frame with the node's marks and panel is drawn, and then waits for the panel's charts. */
    private static final String CLICK = """
            async index => {
              const models = document.querySelectorAll('[data-node^="model."][aria-pressed=false]');
              const node = models[index % models.length];
              const name = node.querySelector('.dbt-node__name').textContent;
              const start = performance.now();
              const until = async done => {
                while (!done()) {
                  if (performance.now() - start > 60_000) throw new Error(`No answer for ${name}`);
                  await new Promise(requestAnimationFrame);
                }
              };
              node.click();
              await until(() => node.dataset.marked && document.querySelector('.dbt-panel h3')?.textContent === name);
              await new Promise(painted => setTimeout(painted));
              const answered = performance.now() - start;
              await until(() => document.querySelector('.dbt-bars'));
              return [answered, performance.now() - start];
            }""";

    @ParameterizedTest
    @ValueSource(ints = {500, 5_000})
    void measure(int models, JenkinsRule jenkins) throws Exception {
        RunsBench.cacheViews();
        jenkins.createProject(DbtProject.class, "shop").createProject(DbtJob.class, "all");
        Graph graph = Graphs.layered(models);
        List<String> built = graph.nodes().stream()
                .map(Graph.Node::id)
                .filter(id -> !id.startsWith("source."))
                .toList();
        History history = new History(DbtService.engine().ledger());
        for (int hours = RUNS; hours > 0; hours--) {
            history.addRunOf(graph, built, Instant.now().minusSeconds(3600L * hours));
        }

        Tab tab = CHROMIUM.open(jenkins.getURL().toString());
        REPORT.heading(String.format(Locale.ROOT, "The lineage of %,d models, median", models));
        open(tab, "a transformation's graph is drawn", "job/shop/job/all/");
        open(tab, "the project's graph is drawn", "job/shop/?tab=lineage");
        Samples answers = new Samples();
        Samples charts = new Samples();
        for (int click = -WARM_UPS; click < Samples.wanted(30); click++) {
            List<?> times = (List<?>) tab.page().evaluate(CLICK, click + WARM_UPS);
            if (click >= 0) {
                answers.add(((Number) times.get(0)).doubleValue());
                charts.add(((Number) times.get(1)).doubleValue());
            }
        }
        REPORT.figure("a click is answered with marks and the panel", answers.median(), "ms", CLICK_TARGET_MS);
        REPORT.figure("the panel has its charts", charts.median(), "ms");
        open(tab, "the largest view is drawn", "job/shop/?tab=lineage&limit=400");
    }

    private static void open(Tab tab, String name, String path) {
        REPORT.figure(name, RunsBench.load(tab, path, "[data-node]").median(), "ms", PAGE_TARGET_MS);
    }
}
