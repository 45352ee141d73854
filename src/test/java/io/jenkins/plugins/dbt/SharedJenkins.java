package io.jenkins.plugins.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Job;
import hudson.model.TopLevelItem;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.TestClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/** One Jenkins for all the tests of a class, on a clock that they move. Each test uses jobs of its own. */
@Tag("slow")
@WithJenkins
public abstract class SharedJenkins {
    private static final TestClock CLOCK = TestClock.runningFrom("2027-01-02T00:10:00Z");
    private static JenkinsRule rule;

    @RegisterExtension
    static final org.junit.jupiter.api.extension.BeforeAllCallback USE_CLOCK = context -> {
        CLOCK.set("2027-01-02T00:10:00Z");
        DbtService.useClock(CLOCK);
    };

    private Path folder;

    @BeforeAll
    static void keepJenkins(JenkinsRule started) {
        rule = started;
    }

    @AfterAll
    static void stopJenkins() throws Exception {
        DbtService.useClock(Clock.systemUTC());
        rule.after();
    }

    @BeforeEach
    void keepFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    /** So that no schedule fires when a later test moves the clock. */
    @AfterEach
    void deleteJobs() throws Exception {
        for (TopLevelItem item : rule.jenkins.getItems()) {
            item.delete();
        }
    }

    protected static JenkinsRule jenkins() {
        return rule;
    }

    protected static ApiClient api() throws IOException {
        return DbtJenkins.api(rule);
    }

    /** Moves the clock to the next full hour, and gives that. */
    protected static Instant nextHour() {
        Instant hour = CLOCK.instant().truncatedTo(ChronoUnit.HOURS).plus(Duration.ofHours(1));
        CLOCK.set(hour.toString());
        return hour;
    }

    protected static void advance(Duration by) {
        CLOCK.advance(by);
    }

    protected Path folder() {
        return Objects.requireNonNull(folder);
    }

    protected GitRepo repository(Map<String, String> files) throws IOException {
        return DbtJenkins.repository(folder().resolve("repository"), files);
    }

    protected static DbtJob addJob(String name, GitRepo repository, String commands) throws IOException {
        return DbtJenkins.addJob(rule, name, repository, new Work(commands));
    }

    /** Runs the job now, and gives the finished run. */
    protected static JsonNode run(String job) throws Exception {
        return api().finished(api().runNow(job));
    }

    protected static long id(JsonNode run) {
        return run.get("id").asLong();
    }

    /** Checks a run's status, and shows its log if that is wrong. */
    protected static JsonNode assertStatus(JsonNode run, String status) throws Exception {
        assertThat(run.get("status").asText())
                .as("%s%n%s", run, api().log(id(run)))
                .isEqualTo(status);
        return run;
    }

    protected static Path database(Job<?, ?> job) {
        return rule.jenkins.getRootDir().toPath().resolve("agent/workspace/" + job.getFullName() + "/shop.duckdb");
    }
}
