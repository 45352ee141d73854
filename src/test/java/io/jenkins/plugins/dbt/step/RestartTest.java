package io.jenkins.plugins.dbt.step;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Result;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.Postgres;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.RealJenkinsExtension;

/** Jenkins is a process of its own here, since one in the test's JVM loses its agents before it shuts down. */
@Tag("slow")
class RestartTest {
    @RegisterExtension
    static final Postgres POSTGRES = new Postgres();

    /** Also shows that the steps need no Git plugin. */
    @RegisterExtension
    final RealJenkinsExtension controller = new RealJenkinsExtension()
            .omitPlugins("git")
            .javaOptions("-Dorg.jenkinsci.plugins.workflow.support.pickles.ExecutorPickle.timeoutForNodeMillis=300000");

    @Test
    void aRestartInterruptsTheRunFailsTheStepAndLeavesNoDbt(@TempDir Path folder) throws Throwable {
        String project = RealDbt.project(folder, StoppingTest.sleeper(POSTGRES)).toString();
        controller.startJenkins();
        controller.run(jenkins -> {
            DbtJenkins.addAgent(jenkins);
            jenkins.waitForMessage("Running with dbt", start(jenkins, "running", project));
            jenkins.waitForMessage("Waiting for another run", start(jenkins, "waiting", project));
        });
        Eventually.holds("the query", POSTGRES::isSleeping);
        List<ProcessHandle> dbt = ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().commandLine().orElse("").contains("--log-format-file"))
                .toList();

        controller.stopJenkins();

        assertThat(dbt).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(POSTGRES.isSleeping()).isFalse();
        controller.then(RestartTest::bothBuildsFail);
    }

    private static WorkflowRun start(JenkinsRule jenkins, String name, String project) throws Exception {
        WorkflowJob job = jenkins.createProject(WorkflowJob.class, name);
        job.setDefinition(new CpsFlowDefinition("""
                node('dbt') {
                  retry(2) { dbtRun command: 'run', projectDir: '%s', concurrencyGroup: 'warehouse' }
                }
                """.formatted(project), true));
        return Objects.requireNonNull(job.scheduleBuild2(0)).waitForStart();
    }

    private static void bothBuildsFail(JenkinsRule jenkins) throws Exception {
        // Jenkins starts without the classes of the test, and so without the agent's launcher.
        DbtJenkins.addAgent(jenkins);
        for (String name : List.of("running", "waiting")) {
            WorkflowRun build = Objects.requireNonNull(jenkins.jenkins.getItemByFullName(name, WorkflowJob.class))
                    .getFirstBuild();
            jenkins.assertBuildStatus(Result.FAILURE, jenkins.waitForCompletion(build));
            assertThat(JenkinsRule.getLog(build))
                    .containsSubsequence(
                            "Resuming build",
                            "dbtRun was interrupted: Jenkins was stopped or restarted",
                            "dbtRun does not start, because its run is over");
            JsonNode run = DbtJenkins.api(jenkins).finishedRuns(name, 1).get(0);
            assertThat(run.get("status").asText()).isEqualTo("interrupted");
            assertThat(run.get("error").asText()).contains("restarted");
        }
    }
}
