package io.jenkins.plugins.dbt.step;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import hudson.model.Result;
import io.jenkins.plugins.casc.ConfigurationAsCode;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.agent.DbtInstallation;
import io.jenkins.plugins.dbt.service.DbtSettings;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example of docs/pipeline.md as it stands there. */
class PipelineExamplesTest extends WithPipelines {
    private static final String AS_CODE = "Configuration as Code";

    static List<String> jenkinsfiles() throws IOException {
        return Examples.in("pipeline.md").keySet().stream()
                .filter(heading -> !heading.equals(AS_CODE))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("jenkinsfiles")
    void aJenkinsfileBuildsTheProject(String heading) throws Exception {
        String script = Examples.in("pipeline.md").get(heading);
        GitRepo repository = DbtJenkins.repository(
                newFolder(heading.replace(' ', '-')),
                Map.of("Jenkinsfile", script, "models/orders.sql", "{{ config(tags='hourly') }} select 1 a"));
        WorkflowJob job = fromGit(jenkins.createProject(WorkflowJob.class, heading), repository, "Jenkinsfile");

        WorkflowRun build = build(Result.SUCCESS, job);
        job.makeDisabled(true);

        JsonNode run = run(build);
        assertThat(text(run, "status")).isEqualTo("success");
        assertThat(text(run, "commit")).isEqualTo(repository.head());
        assertThat(api.nodes(runId(build))).containsExactly(Map.entry("orders", "success"));
        assertThat(job.getTriggers().values().stream().anyMatch(DbtScheduleTrigger.class::isInstance))
                .isEqualTo(script.contains("dbtSchedule"));
        assertThat(log(build)).doesNotContain("null");
    }

    @Test
    void settingsAndInstallationsComeBackAsTheyWereConfigured() throws Exception {
        Path yaml = Files.writeString(
                newFolder("casc").resolve("jenkins.yaml"),
                Examples.in("pipeline.md").get(AS_CODE));

        ConfigurationAsCode.get().configure(yaml.toString());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ConfigurationAsCode.get().export(out);

        assertThat(DbtSettings.get().getMaxConcurrentRuns()).isEqualTo(4);
        assertThat(DbtInstallation.configured()).map(DbtInstallation::getName).containsExactly("stable", "system");
        JsonNode given = new YAMLMapper().readTree(yaml.toFile());
        JsonNode exported = new YAMLMapper().readTree(out.toByteArray());
        assertThat(exported.at("/unclassified/dbt")).isEqualTo(given.at("/unclassified/dbt"));
        assertThat(exported.at("/tool/dbt")).isEqualTo(given.at("/tool/dbt"));
    }
}
