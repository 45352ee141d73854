package io.jenkins.plugins.dbt.step;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Launcher;
import hudson.LauncherDecorator;
import hudson.model.Node;
import hudson.model.Result;
import io.jenkins.plugins.dbt.service.DbtSettings;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.Postgres;
import java.io.Serial;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jenkinsci.plugins.workflow.steps.StepExecutions;
import org.jenkinsci.plugins.workflow.steps.TimeoutStepExecution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.jvnet.hudson.test.TestExtension;
import org.kohsuke.stapler.DataBoundConstructor;

class StoppingTest extends WithPipelines {
    @RegisterExtension
    static final Postgres POSTGRES = new Postgres();

    private static final String[] UNSHARE = {"unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"};

    static Map<String, String> sleeper(Postgres postgres) {
        return Map.of(
                "profiles.yml",
                postgres.profiles(),
                "models/slow.sql",
                "{{ config(materialized='table') }} select pg_sleep(300)::text a");
    }

    @Test
    void cancelAndPeakMemoryWorkInAnotherPidNamespace() throws Exception {
        Process probe = new ProcessBuilder("sh", "-c", String.join(" ", UNSHARE) + " true").start();
        assumeTrue(probe.waitFor() == 0, "This machine allows no PID namespaces");
        WorkflowRun build = start(inProject("contained", sleeper(POSTGRES), """
                inPidNamespace {
                  try {
                    dbtRun 'run'
                  } finally {
                    echo 'the container stops'
                    dbtRun 'parse'
                  }
                }
                """));
        Eventually.holds("the query", POSTGRES::isSleeping);
        assertThat(ProcessHandle.current().descendants())
                .anyMatch(process -> process.info().command().orElse("").endsWith("/unshare"));

        api.act("cancel", runId(build));

        jenkins.assertBuildStatus(Result.ABORTED, jenkins.waitForCompletion(build));
        JsonNode run = run(build);
        assertThat(text(run, "status")).isEqualTo("cancelled");
        assertThat(run.get("peakMemoryBytes").asLong()).isGreaterThan(50_000_000);
        assertThat(column(run.get("invocations"), "status")).containsExactly("stopped");
        assertThat(POSTGRES.isSleeping()).isFalse();
        assertThat(log(build)).containsSubsequence("CANCEL query", "the container stops");
    }

    @Test
    void aTimeoutCancelsTheQueryAndFailsTheRun() throws Exception {
        WorkflowRun build = start(inProject("late", sleeper(POSTGRES), """
                timeout(time: 1, unit: 'HOURS') { dbtRun 'run' }
                """));
        Eventually.holds("the query", POSTGRES::isSleeping);

        // No fixed timeout is both short and sure to come after the query has begun.
        Method expire = TimeoutStepExecution.class.getDeclaredMethod("cancel");
        expire.setAccessible(true);
        for (StepExecution step : Objects.requireNonNull(build.getExecution())
                .getCurrentExecutions(false)
                .get()) {
            if (step instanceof TimeoutStepExecution) {
                expire.invoke(step);
            }
        }

        jenkins.assertBuildStatus(Result.ABORTED, jenkins.waitForCompletion(build));
        JsonNode run = run(build);
        assertThat(text(run, "status")).isEqualTo("failed");
        assertThat(text(run, "error")).contains("Timeout has been exceeded");
        Eventually.holds("the end of the query", () -> !POSTGRES.isSleeping());
    }

    @Test
    void waitsForItsGroupAndForTheLimitAndCanBeStoppedMeanwhile() throws Exception {
        String grouped = "dbtRun command: 'run', concurrencyGroup: 'warehouse'";
        WorkflowRun holder = start(inProject("holder", sleeper(POSTGRES), grouped));
        Eventually.holds("the query", POSTGRES::isSleeping);
        WorkflowJob sameGroup = inProject("same-group", Map.of("models/a.sql", "select 1 a"), grouped);
        WorkflowRun aborted = start(sameGroup);
        jenkins.waitForMessage("Waiting for another run in the concurrency group \"warehouse\"", aborted);

        aborted.doStop();

        assertThat(text(run(aborted), "status")).isEqualTo("cancelled");
        DbtSettings.get().setMaxConcurrentRuns(1);
        try {
            WorkflowRun limited = start(inProject("limited", Map.of(), "dbtRun '--version'"));
            jenkins.waitForMessage("at most 1 may go at once", limited);
            assertThat(api.get("runs/" + runId(limited)).get("invocations")).isEmpty();
            assertThat(Objects.requireNonNull(holder.getExecution()).blocksRestart())
                    .isTrue();

            api.act("skip", runId(holder));

            assertThat(text(run(holder), "status")).isEqualTo("skipped");
            assertThat(text(run(limited), "status")).isEqualTo("success");
        } finally {
            DbtSettings.get().setMaxConcurrentRuns(0);
            POSTGRES.query("select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
        }
    }

    /** Does to the steps inside it what {@code docker.inside} does: their processes are not those of the agent. */
    public static final class InPidNamespace extends Step {
        @DataBoundConstructor
        public InPidNamespace() {}

        @Override
        public StepExecution start(StepContext context) {
            return StepExecutions.block(context, (inner, body) -> body.withContext(new Decorator()));
        }

        private static final class Decorator extends LauncherDecorator implements Serializable {
            @Serial
            private static final long serialVersionUID = 1L;

            @NonNull
            @Override
            public Launcher decorate(@NonNull Launcher launcher, @NonNull Node node) {
                return launcher.decorateByPrefix(UNSHARE);
            }
        }

        @TestExtension
        public static final class DescriptorImpl extends StepDescriptor {
            @Override
            public String getFunctionName() {
                return "inPidNamespace";
            }

            @Override
            public boolean takesImplicitBlockArgument() {
                return true;
            }

            @Override
            public Set<? extends Class<?>> getRequiredContext() {
                return Set.of();
            }
        }
    }
}
