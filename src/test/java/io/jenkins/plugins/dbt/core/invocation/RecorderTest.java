package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.testing.ArtifactSets;
import io.jenkins.plugins.dbt.testing.LocalHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
    private static final Instant BUILD_START = Instant.now().minusSeconds(60);

    private final Witness seen = new Witness();

    @TempDir
    Path target;

    @Test
    void recordsABuildAndItsFreshnessCheckWithSecretsMasked() throws Exception {
        ArtifactSets.unpack(target, "build", "freshness");

        Recorded recorded = record("dbt build");
        Recorded freshness = record("dbt source freshness");

        assertThat(recorded.command()).isEqualTo("dbt build --exclude tag:slow");
        assertThat(recorded.startedAt()).isBefore(recorded.finishedAt());
        assertThat(recorded.result().status()).isEqualTo(Status.FAILED);
        assertThat(recorded.result().error()).contains("The model broken failed", "\"****\"");
        assertThat(freshness.result().error()).contains("The source raw.stale");
        assertThat(freshness.result().artifacts()).containsExactly("sources.json", "manifest.json");
        assertThat(recorded.result().nodes().size() + freshness.result().nodes().size())
                .isEqualTo(10);
        assertThat(recorded.result().built()).isTrue();
        assertThat(recorded.result().graph()).isNotNull();
        assertThat(seen.artifactText("run_results.json")).contains(recorded.dbtInvocationId());
        assertThat(recorded + seen.artifactText("run_results.json") + seen.artifactText("manifest.json"))
                .doesNotContain("nope");
        assertThat(record("dbt build").dbtInvocationId()).isEqualTo(recorded.dbtInvocationId());
    }

    @Test
    void doesNotPresentGeneratedDocsAsBuilt() throws Exception {
        ArtifactSets.unpack(target, "docs");
        assertThat(record().result().built()).isFalse();
        assertThat(record().command()).isEqualTo("dbt docs generate --select orders");

        ArtifactSets.unpack(target, "freshness");
        assertThat(record("dbt source freshness").result().nodes())
                .extracting(NodeResult::type)
                .containsOnly("source");
    }

    @Test
    void aManifestAloneTookFromDbtsStartUntilItWasWritten() throws Exception {
        Files.delete(ArtifactSets.unpack(target, "build").resolve("run_results.json"));

        Recorded parse = record();

        assertThat(parse.startedAt()).isBefore(parse.finishedAt());
    }

    @Test
    void passesOverALeftoverBesideNewResultsAndRefusesItAlone() throws Exception {
        ArtifactSets.unpack(target, "build", "freshness");

        age("sources.json");
        assertThat(record().result().artifacts()).containsExactly("run_results.json", "manifest.json");
        assertThat(seen.console()).contains("sources.json was last written before this build began");

        age("run_results.json");
        assertRefused("run_results.json was last written before this build began");
    }

    @Test
    void refusesAnEmptyFolderAndAForeignFile() throws IOException {
        assertRefused("There is no run_results.json, sources.json or manifest.json in " + target);

        Files.writeString(ArtifactSets.unpack(target, "build").resolve("manifest.json"), "{\"icons\": []}");
        assertRefused(target.resolve("manifest.json") + " is empty or is not a manifest.json that dbt wrote");
    }

    private void age(String name) throws IOException {
        Files.setLastModifiedTime(target.resolve(name), FileTime.from(BUILD_START.minusSeconds(2)));
    }

    private void assertRefused(String cause) {
        assertThatThrownBy(this::record).isInstanceOf(BadInputException.class).hasMessageContaining(cause);
    }

    private Recorded record() throws IOException, InterruptedException {
        List<Recorded> all = recordAll();
        assertThat(all).hasSize(1);
        return all.get(0);
    }

    private Recorded record(String command) throws IOException, InterruptedException {
        return recordAll().stream()
                .filter(one -> one.command().startsWith(command))
                .findFirst()
                .orElseThrow();
    }

    private List<Recorded> recordAll() throws IOException, InterruptedException {
        return Recorder.record(new LocalHost(), target.toString(), BUILD_START, List.of("nope"), seen);
    }
}
