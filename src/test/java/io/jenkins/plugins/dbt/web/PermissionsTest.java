package io.jenkins.plugins.dbt.web;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Item;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.testing.ApiClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import jenkins.model.Jenkins;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.MockAuthorizationStrategy;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

@Tag("slow")
@WithJenkins
class PermissionsTest {

    @Test
    void peopleSeeAndChangeOnlyWhatJenkinsAllowsThem(JenkinsRule jenkins) throws Exception {
        DbtJob open = jenkins.createProject(DbtJob.class, "open");
        Folder team = jenkins.createProject(Folder.class, "team");
        DbtJob hidden = team.createProject(DbtJob.class, "hidden");
        DbtJob gone = jenkins.createProject(DbtJob.class, "gone");
        jenkins.jenkins.setNumExecutors(0);
        long ofGone = DbtJenkins.api(jenkins).runNow("gone");
        long ofHidden = DbtJenkins.api(jenkins).runNow("team/hidden");
        gone.delete();
        jenkins.jenkins.setSecurityRealm(jenkins.createDummySecurityRealm());
        jenkins.jenkins.setAuthorizationStrategy(new MockAuthorizationStrategy()
                .grant(Jenkins.ADMINISTER)
                .everywhere()
                .to("admin")
                .grant(Jenkins.READ, Item.DISCOVER)
                .everywhere()
                .toAuthenticated()
                .grant(Item.READ)
                .onItems(open, hidden)
                .to("reader", "builder")
                .grant(Item.BUILD, Item.CANCEL)
                .onItems(open, hidden)
                .to("builder"));
        ApiClient anonymous = DbtJenkins.api(jenkins);
        ApiClient reader = anonymous.as("reader");
        ApiClient builder = anonymous.as("builder");

        assertThat(anonymous.tryGet("runs").status()).isEqualTo(403);
        assertThat(reader.tryPost("runs", Map.of("job", "open")).error()).contains("Job/Build");
        long ofOpen = builder.runNow("open");
        assertThat(column(reader.get("runs").get("runs"), "job"))
                .as("the folder hides its job")
                .containsExactly("open");
        assertThat(column(anonymous.as("admin").get("runs").get("runs"), "job"))
                .containsExactly("open", "team/hidden", "gone");
        assertThat(reader.tryGet("runs/" + ofGone).status()).isEqualTo(404);
        assertThat(reader.get("runs/" + ofOpen).at("/refusals/cancel").asText()).contains("Job/Cancel");
        assertThat(reader.tryPost("runs/cancel", Map.of("ids", List.of(ofOpen))).status())
                .isEqualTo(403);
        assertThat(builder.tryPost("runs/cancel", Map.of("ids", List.of(ofOpen, ofHidden)))
                        .status())
                .isEqualTo(404);
        assertThat(builder.tryPost("jobs/pause", Map.of("job", "open")).error()).contains("Job/Configure");

        HttpRequest withoutCrumb = HttpRequest.newBuilder(URI.create(jenkins.getURL() + "dbt/v1/runs/cancel"))
                .header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString("builder:builder".getBytes(StandardCharsets.UTF_8)))
                .POST(HttpRequest.BodyPublishers.ofString("{\"ids\": [" + ofOpen + "]}"))
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(withoutCrumb, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(403);

        builder.act("cancel", ofOpen);
        JsonNode run = reader.get("runs/" + ofOpen);
        assertThat(run.get("triggeredBy").asText()).isEqualTo("builder");
        assertThat(column(run.get("history"), "by")).containsExactly("builder", "builder");
    }
}
