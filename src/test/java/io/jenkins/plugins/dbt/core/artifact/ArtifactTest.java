package io.jenkins.plugins.dbt.core.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.testing.ArtifactSets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArtifactTest {
    @TempDir
    Path target;

    @BeforeEach
    void unpack() throws IOException {
        ArtifactSets.unpack(target, "build", "freshness");
    }

    @Test
    void readsRunResults() throws IOException {
        Results results = results(Artifact.RUN_RESULTS);

        assertThat(results.metadata().dbtVersion()).isEqualTo("1.11.7");
        assertThat(results.subcommand()).isEqualTo("build");
        assertThat(results.selection()).containsExactly("--exclude", "tag:slow");
        assertThat(Totals.of(results.nodes())).isEqualTo(new Totals(5, 1, 1, 1, 0, 0, 5L));
        assertThat(results.nodes())
                .filteredOn(node -> node.compiledSql() != null)
                .singleElement()
                .satisfies(node -> assertThat(node.compiledSql()).startsWith("select nope from"))
                .satisfies(node -> assertThat(node.message()).contains("Binder Error"));
        assertThat(results.nodes())
                .filteredOn(node -> node.startedAt() == null)
                .extracting(NodeResult::name, NodeResult::durationMs)
                .containsExactly(tuple("child", null));
    }

    @Test
    void readsFreshness() throws IOException {
        assertThat(results(Artifact.SOURCES).nodes())
                .extracting(NodeResult::name, NodeResult::outcome)
                .containsExactlyInAnyOrder(tuple("raw.fresh", Outcome.OK), tuple("raw.stale", Outcome.ERROR));
    }

    @Test
    void readsAManifest() throws IOException {
        Manifest manifest = Manifest.read(file(Artifact.MANIFEST), Redactor.NO_SECRETS, Set.of("model.shop.broken"));

        assertThat(manifest.resources())
                .hasSize(11)
                .contains(
                        new Manifest.Resource("model.shop.orders", "shop.main.orders", "view"),
                        new Manifest.Resource("model.shop.inner", null, "ephemeral"),
                        new Manifest.Resource("source.shop.raw.fresh", "system.information_schema.schemata", null),
                        new Manifest.Resource("exposure.shop.report", null, null));
        assertThat(manifest.parents()).containsEntry("model.shop.inner", List.of("seed.shop.people"));
        assertThat(manifest.compiledSql()).containsOnlyKeys("model.shop.broken");
    }

    @Test
    void readsAFileThatAnEditorSaved() throws IOException {
        Results clean = results(Artifact.RUN_RESULTS);
        String pretty =
                Json.MAPPER.readTree(file(Artifact.RUN_RESULTS).toFile()).toPrettyString();
        Files.writeString(file(Artifact.RUN_RESULTS), "\uFEFF" + pretty.replace("\n", "\r\n"));

        assertThat(results(Artifact.RUN_RESULTS)).isEqualTo(clean);
    }

    @Test
    void namesAFileThatIsCutOffAnywhere() throws IOException {
        byte[] whole = Files.readAllBytes(file(Artifact.RUN_RESULTS));
        for (int length = 1; length < whole.length; length += 37) {
            Files.write(file(Artifact.RUN_RESULTS), Arrays.copyOf(whole, length));
            assertRefused("is cut off");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[1]", "null", "{\"name\": \"A web app\"}", "{\"metadata\": 1, \"results\": [1, []]}"})
    void namesAForeignFile(String content) throws IOException {
        Files.writeString(file(Artifact.RUN_RESULTS), content);
        assertRefused("is empty or is not a run_results.json");
    }

    @Test
    void namesAMissingFileAndOneOfAnotherKind() throws IOException {
        Files.delete(file(Artifact.RUN_RESULTS));
        assertRefused("does not exist");

        Files.copy(file(Artifact.SOURCES), file(Artifact.RUN_RESULTS));
        assertRefused("is empty or is not a run_results.json");
    }

    @Test
    void staysJsonWhenSecretsLookLikeJson() throws IOException {
        Path file = Files.writeString(target.resolve("any.json"), """
                {"true": [true, "true", 1234, 0.512345, 1.10, NaN, "\\u00e9\\"", null]}""");
        ByteArrayOutputStream copy = new ByteArrayOutputStream();

        Artifact.copy(file, text -> text.replaceAll("true|1234|é\"", "*"), copy);

        assertThat(copy.toString(UTF_8)).isEqualTo("""
                {"*":[true,"*","*",0.512345,1.10,NaN,"*",null]}""");
    }

    private void assertRefused(String cause) {
        assertThatThrownBy(() -> results(Artifact.RUN_RESULTS))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(file(Artifact.RUN_RESULTS) + " " + cause);
    }

    private Results results(Artifact kind) throws IOException {
        return Results.read(kind, file(kind), Redactor.NO_SECRETS);
    }

    private Path file(Artifact kind) {
        return target.resolve(kind.fileName());
    }
}
