package io.jenkins.plugins.dbt.bench;

import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/** {@code dbtRun 'run'} beside {@code sh 'dbt run'}, in turns, each in a warm workspace of its own on an agent. */
@WithJenkins
class StepBench {
    @RegisterExtension
    static final Report REPORT = new Report();

    private static final int ROOTS = 5;
    private static final int ALLOWED_MS = 300;
    private static final double ALLOWED_SHARE = 0.03;

    @ParameterizedTest
    @MethodSource("sizes")
    void measure(int models, JenkinsRule jenkins, @TempDir Path folder) throws Exception {
        DbtJenkins.addAgent(jenkins);
        WorkflowJob shell = pipeline(jenkins, "sh 'dbt run'", project(folder.resolve("sh"), models));
        WorkflowJob step = pipeline(jenkins, "dbtRun 'run'", project(folder.resolve("step"), models));
        time(jenkins, shell);
        time(jenkins, step);
        Samples shellTimes = new Samples();
        Samples stepTimes = new Samples();
        int turns = Samples.wanted(models < 100 ? 7 : 2);
        for (int turn = 0; turn < turns; turn++) {
            shellTimes.add(time(jenkins, shell));
            stepTimes.add(time(jenkins, step));
        }

        REPORT.heading(String.format(Locale.ROOT, "dbt run on %,d models, median of %d", models, turns));
        REPORT.figure("sh", shellTimes.median(), "ms");
        REPORT.figure("dbtRun", stepTimes.median(), "ms");
        REPORT.figure(
                "added by dbtRun",
                stepTimes.median() - shellTimes.median(),
                "ms",
                Math.max(ALLOWED_MS, ALLOWED_SHARE * shellTimes.median()));
    }

    static List<Integer> sizes() {
        return List.of(20, Integer.getInteger("bench.models", 2_000));
    }

    /** Each model but the first few reads two earlier ones, and every tenth is a table. */
    private static Path project(Path folder, int models) throws IOException {
        Map<String, String> files = new HashMap<>();
        for (int model = 0; model < models; model++) {
            String query = model < ROOTS
                    ? "select range as id from range(100)"
                    : "select id from {{ ref('m%d') }} join {{ ref('m%d') }} as other using (id)"
                            .formatted(model / 10, model % ROOTS);
            files.put(
                    "models/m" + model + ".sql",
                    "{{ config(materialized='%s') }} %s".formatted(model % 10 == 0 ? "table" : "view", query));
        }
        return RealDbt.project(folder, files);
    }

    private static WorkflowJob pipeline(JenkinsRule jenkins, String step, Path project) throws Exception {
        WorkflowJob job = jenkins.createProject(WorkflowJob.class);
        job.setDefinition(new CpsFlowDefinition("""
                node {
                  ws('%s') {
                    def start = System.currentTimeMillis()
                    %s
                    currentBuild.description = "${System.currentTimeMillis() - start}"
                  }
                }
                """.formatted(project, step), true));
        return job;
    }

    private static double time(JenkinsRule jenkins, WorkflowJob job) throws Exception {
        return Double.parseDouble(
                String.valueOf(jenkins.buildAndAssertSuccess(job).getDescription()));
    }
}
