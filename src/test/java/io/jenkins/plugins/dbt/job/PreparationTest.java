package io.jenkins.plugins.dbt.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.FilePath;
import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.slaves.DumbSlave;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.JenkinsClock;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.testing.SlotProject;
import io.jenkins.plugins.dbt.testing.TestClock;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.SleepBuilder;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

@Tag("slow")
@WithJenkins
class PreparationTest {
    /** dbt parses for ever for the slots at four and five o'clock. */
    private static final String MODEL = """
            {% if var('scheduled_for')[11:16] in ['04:00', '05:00'] %}
            {% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}
            {% endif %}
            select 'VERSION {{ var("scheduled_for") }}' as made""";

    @RegisterExtension
    private final JenkinsClock clock = new JenkinsClock(TestClock.standingAt("2027-01-02T00:10:00Z"));

    @Test
    void aSlotIsPreparedButGetsTheNewestCommitAndRealWorkComesFirst(JenkinsRule jenkins, @TempDir Path folder)
            throws Exception {
        DumbSlave agent = addAgentWithSpareExecutor(jenkins);
        ApiClient api = DbtJenkins.api(jenkins);
        GitRepo repository = DbtJenkins.repository(folder, model("old"));
        DbtJob job = DbtJenkins.addJob(jenkins, "hourly", repository, new Work("dbt run"));
        job.addTrigger(new DbtScheduleTrigger("0 * * * *"));
        api.finished(api.runNow("hourly"));
        Path workspace = Path.of(agent.getRemoteFS(), "workspace/hourly");

        FileTime written = Files.getLastModifiedTime(workspace.resolve("shop.duckdb"));
        prepare("00:59", workspace);
        assertThat(Files.getLastModifiedTime(workspace.resolve("shop.duckdb")))
                .as("no SQL before the slot")
                .isEqualTo(written);
        assertThat(workspace.resolve("target/run_results.json"))
                .as("the last run's artifacts")
                .exists();
        long ahead = scheduled(api);
        assertThat(logOfSlot(api, "01:00")).contains("was parsed ahead").doesNotContain("Unable to do partial");
        assertThat(api.get("runs/" + ahead + "/artifacts/1/manifest.json").get("nodes"))
                .isNotEmpty();

        prepare("01:59", workspace);
        repository.commit("Change the model", model("new"));
        assertThat(logOfSlot(api, "02:00")).contains("parses just those again").doesNotContain("Unable to do partial");
        assertThat(RealDbt.query(workspace.resolve("shop.duckdb"), "select made from m"))
                .containsExactly("new 2027-01-02T02:00:00Z");

        prepare("02:59", workspace);
        repository.commit("Add a model", Map.of("models/added.sql", "select made from {{ ref('m') }}"));
        assertThat(logOfSlot(api, "03:00")).contains("takes a full parse");
        assertThat(RealDbt.query(workspace.resolve("shop.duckdb"), "select made from added"))
                .containsExactly("new 2027-01-02T03:00:00Z");

        beginEndlessParse("03:59", workspace);
        FreeStyleProject sleeper = jenkins.createFreeStyleProject();
        sleeper.getBuildersList().add(new SleepBuilder(3_600_000));
        FreeStyleBuild sleeping = sleeper.scheduleBuild2(0).waitForStart();
        jenkins.buildAndAssertSuccess(jenkins.createFreeStyleProject());
        sleeping.doStop();
        jenkins.waitForCompletion(sleeping);

        api.post("runs/skip", Map.of("ids", List.of(scheduled(api))));
        beginEndlessParse("04:59", workspace);
        assertThat(api.finished(api.runNow("hourly")).get("status").asText()).isEqualTo("success");
        assertThat(job.getBuilds())
                .as("one for each run, and all in one workspace")
                .extracting(build -> String.valueOf(build.getWorkspace()))
                .hasSize(5)
                .containsOnly(workspace.toString());
    }

    @Test
    void aPreparedRunHasTheSqlAndRelationsOfPlainDbt(JenkinsRule jenkins, @TempDir Path folder) throws Exception {
        DumbSlave agent = addAgentWithSpareExecutor(jenkins);
        ApiClient api = DbtJenkins.api(jenkins);
        GitRepo repository = DbtJenkins.repository(folder, Map.of());
        DbtJob job = DbtJenkins.addJob(jenkins, "hourly", repository, new Work("dbt build"));
        setClock("02:10");
        job.addTrigger(new DbtScheduleTrigger("0 * * * *"));
        api.finished(api.runNow("hourly"));
        Path workspace = Path.of(agent.getRemoteFS(), "workspace/hourly");
        repository.commit("Read the slot everywhere", SlotProject.files());

        prepare("02:59", workspace);
        assertThat(workspace.resolve("dbt_packages/pkg")).as("installed ahead").exists();
        long id = scheduled(api);
        assertThat(logOfSlot(api, "03:00")).contains("was parsed ahead").doesNotContain("Unable to do partial");

        Window window = new Window(Instant.parse("2027-01-02T02:00:00Z"), Instant.parse("2027-01-02T03:00:00Z"));
        Files.deleteIfExists(workspace.resolve("shop.duckdb"));
        ProcessBuilder plain = new ProcessBuilder(
                RealDbt.executable(),
                "build",
                "--no-partial-parse",
                "--vars",
                Json.MAPPER.writeValueAsString(window.vars()));
        plain.environment().putAll(RealDbt.env());
        plain.environment().putAll(window.variables());
        assertThat(plain.directory(workspace.toFile())
                        .redirectOutput(Redirect.DISCARD)
                        .start()
                        .waitFor())
                .isZero();
        assertThat(sqlAndRelations(api.get("runs/" + id + "/artifacts/1/manifest.json")))
                .containsExactlyInAnyOrderElementsOf(sqlAndRelations(Json.MAPPER.readTree(
                        workspace.resolve("target/manifest.json").toFile())))
                .anyMatch(node -> node.contains("o_03_03") && node.contains("in_03"));
    }

    /** The tests of a disabled model may or may not be among the nodes. */
    private static List<String> sqlAndRelations(JsonNode manifest) {
        return manifest.get("nodes")
                .valueStream()
                .filter(node -> node.at("/config/enabled").asBoolean())
                .map(node -> node.get("unique_id") + " " + node.get("relation_name") + " " + node.get("compiled_code"))
                .toList();
    }

    private static DumbSlave addAgentWithSpareExecutor(JenkinsRule jenkins) throws Exception {
        DumbSlave agent = DbtJenkins.addAgent(jenkins);
        agent.setNumExecutors(2);
        jenkins.jenkins.setNodes(List.of(agent));
        return agent;
    }

    private static long scheduled(ApiClient api) throws Exception {
        return api.get("runs?job=hourly&status=scheduled").at("/runs/0/id").asLong();
    }

    private void prepare(String time, Path workspace) throws Exception {
        setClock(time);
        Eventually.holds("the parse cache", () -> scratchHas(workspace, "parsed-ahead/stamp.json"));
    }

    private void beginEndlessParse(String time, Path workspace) throws Exception {
        setClock(time);
        Eventually.holds("dbt's start", () -> scratchHas(workspace, "dbt.log"));
    }

    private static boolean scratchHas(Path workspace, String suffix) throws IOException, InterruptedException {
        return new FilePath(Path.of(workspace + "@tmp").toFile()).list("**/" + suffix).length > 0;
    }

    private String logOfSlot(ApiClient api, String time) throws Exception {
        long id = scheduled(api);
        setClock(time);
        JsonNode run = api.finished(id);
        assertThat(run.get("status").asText()).as(api.log(id)).isEqualTo("success");
        return api.log(id);
    }

    private void setClock(String time) {
        clock.set("2027-01-02T" + time + ":00Z");
    }

    private static Map<String, String> model(String version) {
        return Map.of("models/m.sql", MODEL.replace("VERSION", version));
    }
}
