package io.jenkins.plugins.dbt.step;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.Result;
import hudson.model.StringParameterDefinition;
import hudson.tasks.Shell;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.util.List;
import java.util.Map;
import org.jenkinsci.plugins.credentialsbinding.impl.SecretBuildWrapper;
import org.jenkinsci.plugins.credentialsbinding.impl.StringBinding;
import org.junit.jupiter.api.Test;

class FreestyleTest extends WithPipelines {
    @Test
    void runsAtItsSlotWithVariablesExpandedAndRerunsItsCommit() throws Exception {
        GitRepo repository = DbtJenkins.repository(
                newFolder("free"),
                Map.of(
                        "models/echo.sql", "select '{{ var('region') }} {{ var('slot_end') }}' a",
                        "tests/warns.sql", "{{ config(severity='warn') }} from {{ ref('echo') }}"));
        FreeStyleProject job = jenkins.createFreeStyleProject("free");
        job.setScm(scm(repository));
        job.addProperty(new ParametersDefinitionProperty(new StringParameterDefinition("REGION", "eu")));
        Work work = new Work("dbt run\ndbt test");
        work.setVars("region: $REGION");
        work.setUnstableOnWarnings(true);
        DbtRunBuilder builder = new DbtRunBuilder(work);
        builder.setJunitXml("${REGION}.xml");
        job.getBuildersList().add(builder);
        job.getBuildersList().add(new DbtRecordBuilder());
        clock.set("2030-01-01T12:00:00Z");
        job.addTrigger(new DbtScheduleTrigger("@daily"));
        job.save();

        clock.set("2030-01-02T00:00:00Z");

        JsonNode run = api.finished(api.finishedRuns("free", 1).get(0).get("id").asLong());
        jenkins.assertBuildStatus(Result.UNSTABLE, job.getLastBuild());
        assertThat(text(run, "status")).isEqualTo("success");
        assertThat(text(run, "commit")).isEqualTo(repository.head());
        assertThat(column(run.get("invocations"), "status")).containsExactly("success", "success");
        assertThat(RealDbt.query(workspace("free").resolve("shop.duckdb"), "from echo"))
                .containsExactly("eu 2030-01-02T00:00:00Z");
        assertThat(workspace("free").resolve("eu.xml")).content().contains("tests=\"2\"", "<system-out>");

        repository.commit("Move on", Map.of("later", ""));
        job.getBuildersList().replaceBy(List.of(new Shell("test ! -e later")));
        JsonNode rerun = api.finished(api.act("rerun", run.get("id").asLong()));
        assertThat(text(rerun, "status")).isEqualTo("success");
        assertThat(rerun.get("commit")).isEqualTo(run.get("commit"));
    }

    @Test
    void recordsAfterAFailedShellStepWithItsSecretsMasked() throws Exception {
        RealDbt.project(workspace("shell"), Map.of("models/bad.sql", "select \"{{ env_var('TOKEN') }}\""));
        addSecretText("token", "s3cr3t-t0ken");
        FreeStyleProject job = jenkins.createFreeStyleProject("shell");
        job.getBuildWrappersList().add(new SecretBuildWrapper(List.of(new StringBinding("TOKEN", "token"))));
        job.getBuildersList().add(new Shell("dbt build"));
        job.getPublishersList().add(new DbtRecordPublisher());

        FreeStyleBuild build = jenkins.buildAndAssertStatus(Result.FAILURE, job);

        assertThat(text(run(build), "error"))
                .contains("The model bad failed", "****")
                .doesNotContain("s3cr3t");
    }

    @Test
    void theBuildStepFailsTheRunAtItsTimeout() throws Exception {
        RealDbt.project(
                workspace("late"),
                Map.of(
                        "models/slow.py",
                        "import time\ndef model(dbt, session):\n  time.sleep(5)\n  return session.sql('select 1')"));
        FreeStyleProject job = jenkins.createFreeStyleProject("late");
        Work work = new Work("dbt run");
        work.setTimeout("1s");
        job.getBuildersList().add(new DbtRunBuilder(work));

        JsonNode run = run(jenkins.buildAndAssertStatus(Result.FAILURE, job));

        assertThat(text(run, "status")).isEqualTo("failed");
        assertThat(text(run, "error")).isEqualTo("The dbt build step hit its timeout of 1s.");
    }
}
