package io.jenkins.plugins.dbt.job;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.StringParameterDefinition;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.SharedJenkins;
import io.jenkins.plugins.dbt.service.RunAction;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;
import org.jenkinsci.plugins.credentialsbinding.impl.StringBinding;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each failure gives a failed run that names its cause, and shows no results of an earlier run. */
class FailuresTest extends SharedJenkins {
    private static final Map<String, String> MODEL = Map.of("models/orders.sql", "select 1 as id");

    @BeforeAll
    static void addAgent() throws Exception {
        DbtJenkins.addAgent(jenkins());
    }

    private static JsonNode assertFails(String job, String... cause) throws Exception {
        JsonNode run = assertStatus(run(job), "failed");
        assertThat(run.get("error").asText()).contains(cause);
        assertThat(api().nodes(id(run))).isEmpty();
        assertThat(run.get("rowsAffected").isNull()).isTrue();
        return run;
    }

    @Test
    void afterASuccessInTheSameWorkspace() throws Exception {
        GitRepo repository = repository(MODEL);
        DbtJob job = addJob("fails", repository, "dbt build");
        assertStatus(run("fails"), "success");

        job.setWork(new Work("dbt build --select tag:typo"));
        assertFails("fails", "tag:typo");

        job.setWork(new Work("dbt build"));
        repository.commit("Break the model", Map.of("models/orders.sql", "select * from {{ ref('missing') }}"));
        JsonNode broken = assertFails("fails", "Compilation Error", "missing");
        assertThat(column(broken.get("changes"), "message")).containsExactly("Break the model");

        repository.commit("Break the profile", Map.of("profiles.yml", "other: {}"));
        assertFails("fails", "profile", "shop");

        job.getConnection().setProjectDir("nowhere");
        assertFails("fails", "dbt_project.yml", "nowhere");

        job.getConnection().setBranch("mian");
        assertFails("fails", "mian", "main");

        try (ServerSocket closing = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            job.setConnection(new Connection("http://127.0.0.1:" + closing.getLocalPort() + "/shop.git"));
        }
        assertFails("fails", "127.0.0.1", "refused");
    }

    @Test
    void aBuildListsTheCommitsSinceTheLastCheckoutHoweverItEnds() throws Exception {
        GitRepo repository = repository(MODEL);
        DbtJob job = addJob("commits", repository, "dbt build");
        job.getConnection().setInstallation("gone");
        assertThat(api().page(failedBuild(job).getUrl()).text()).doesNotContain("No changes");
        assertThat(api().page(failedBuild(job).getUrl()).text()).contains("No changes");

        repository.commit("Add <b>one</b>", Map.of("models/one.sql", "select 1"));
        String head = repository.commit("Add two", Map.of("models/two.sql", "select 2"));
        job.getConnection().setBranch("mian");
        assertThat(api().page(failedBuild(job).getUrl()).text()).doesNotContain("No changes");
        job.getConnection().setBranch("main");
        DbtBuild build = failedBuild(job);
        build.reload();

        assertThat(api().page(build.getUrl()).text())
                .contains("Add two", "Add &lt;b", head.substring(0, 7))
                .doesNotContain("No changes", "<b>one");
        assertThat(api().page(build.getUrl() + "changes").text())
                .contains("Commit " + head + " by Analytics team", "models/one.sql");
        assertThat(api().page("job/commits/changes").text()).contains("Add two", "Analytics team");
        JsonNode exported = api().page(build.getUrl() + "api/json").json();
        assertThat(column(exported.at("/changeSet/items"), "msg")).containsExactly("Add two", "Add <b>one</b>");
        assertThat(column(exported.get("culprits"), "fullName")).containsExactly("Analytics team");

        long first = RunAction.claimedBy(job.getFirstBuild()).orElseThrow();
        api().finished(id(
                api().post("runs/retry", Map.of("ids", List.of(first))).at("/runs/0")));
        assertThat(jenkins().waitForCompletion(job.getLastBuild()).hasChangeSetComputed())
                .isFalse();

        repository.commit("Add three", Map.of());
        job.getConnection().setBindings(List.of(new StringBinding("TOKEN", "missing")));
        assertThat(failedBuild(job).getChangeSet()).extracting("msg").containsExactly("Add three");
    }

    private static DbtBuild failedBuild(DbtJob job) throws Exception {
        assertStatus(run(job.getName()), "failed");
        return jenkins().waitForCompletion(job.getLastBuild());
    }

    @Test
    void withoutDbtOrItsCredentials() throws Exception {
        DbtJob job = addJob("incomplete", repository(MODEL), "dbt build");
        job.addProperty(new ParametersDefinitionProperty(new StringParameterDefinition("PATH", "/usr/bin:/bin")));
        assertFails("incomplete", "dbt was not found");

        job.getConnection().setInstallation("gone");
        assertFails("incomplete", "no dbt installation named \"gone\"");

        job.getConnection().setInstallation(null);
        job.getConnection().setProfilesCredentialsId("no-profile");
        assertFails("incomplete", "no-profile");

        job.getConnection().setBindings(List.of(new StringBinding("TOKEN", "no-token")));
        assertFails("incomplete", "no-token");
    }

    @Test
    void withSettingsThatCameAsXml() throws Exception {
        DbtJob job = addJob("edited", repository(MODEL), "dbt build");
        job.addTrigger(new DbtScheduleTrigger("0 * * * *"));
        String xml = job.getConfigFile().asString().replace("0 * * * *", "61 * * * *");

        Source edited = new StreamSource(new StringReader(xml));
        job.updateByXml(edited);

        assertThat(api().page("job/edited/").text()).contains("cannot run until", "61 * * * *");
        assertThat(api().get("runs?job=edited").get("runs")).isEmpty();
        assertFails("edited", "61 * * * *");
    }
}
