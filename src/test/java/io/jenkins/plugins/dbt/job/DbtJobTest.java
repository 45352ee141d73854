package io.jenkins.plugins.dbt.job;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Slave;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.testing.TestClock;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

@Tag("slow")
@WithJenkins
class DbtJobTest {
    private final TestClock clock = TestClock.runningFrom("2027-01-02T02:10:00Z");

    @TempDir
    private Path folder;

    DbtJobTest() {
        DbtService.useClock(clock);
    }

    @AfterEach
    void useTheRealClock() {
        DbtService.useClock(Clock.systemUTC());
    }

    @Test
    void buildsTheExampleProjectAtItsSlot(JenkinsRule jenkins) throws Exception {
        Slave agent = DbtJenkins.addAgent(jenkins);
        GitRepo repository = GitRepo.copyOf(folder, Path.of("docs/example"));
        DbtJob job = DbtJenkins.addJob(jenkins, "shop", repository, new Work("dbt build"));
        job.addTrigger(new DbtScheduleTrigger("0 * * * *"));
        ApiClient api = DbtJenkins.api(jenkins);
        JsonNode next = api.get("runs").at("/runs/0");
        assertThat(next.get("status").asText()).isEqualTo("scheduled");
        long id = next.get("id").asLong();

        clock.set("2027-01-02T03:00:00Z");
        JsonNode run = api.finished(id);

        assertThat(run.get("status").asText()).as(api.log(id)).isEqualTo("success");
        assertThat(run.get("trigger").asText()).isEqualTo("schedule");
        assertThat(run.get("scheduledFor").asText()).isEqualTo("2027-01-02T03:00:00Z");
        assertThat(run.get("commit").asText()).isEqualTo(repository.head());
        assertThat(run.get("agent").asText()).isEqualTo("agent");
        assertThat(run.get("durationMs").asLong()).isPositive();
        assertThat(run.get("peakMemoryBytes").asLong()).isGreaterThan(50_000_000);
        assertThat(run.get("rowsAffected").asLong()).isPositive();
        assertThat(run.get("warnings").asInt()).isOne();
        assertThat(api.nodes(id)).containsEntry("slot_log", "success").hasSizeGreaterThan(20);
        assertThat(api.log(id)).contains("Done. PASS=").doesNotContain("\u001b");
        assertThat(column(api.get("runs/" + id + "/lineage").get("nodes"), "type"))
                .contains("source", "model", "exposure");
        assertThat(api.get("runs/" + id + "/artifacts/1/run_results.json").get("results"))
                .isNotEmpty();
        assertThat(api.get("memory").at("/series/0/job").asText()).isEqualTo("shop");
        Path database = Path.of(agent.getWorkspaceFor(job).getRemote(), "shop.duckdb");
        assertThat(RealDbt.query(database, "select slot_start, slot_end from slot_log"))
                .containsExactly("2027-01-02 02:00:00|2027-01-02 03:00:00");

        assertThat(run.get("buildUrl").asText()).isEqualTo("job/shop/1/");
        assertThat(api.page("job/shop/1/").text()).contains("/jenkins/dbt/runs/" + id);
        assertThat(api.page("job/shop/1/api/json")
                        .json()
                        .findValue("dbtRun")
                        .get("status")
                        .asText())
                .isEqualTo("success");
        assertThat(api.page("job/shop/").text()).contains("id=\"dbt-runs\"");
        assertThat(api.page("dbt/runs/" + id + "/").text()).contains("id=\"dbt-run\"");
    }
}
