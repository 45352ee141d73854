package io.jenkins.plugins.dbt.core.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.testing.ArtifactSets;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LargeManifestTest {
    private static final int MODELS = 5_000;

    @Test
    void readsAHundredMegabytesInASmallHeap(@TempDir Path target) throws IOException, InterruptedException {
        Path manifest = ArtifactSets.unpack(target, "build").resolve("manifest.json");
        enlarge(manifest);
        assertThat(Files.size(manifest)).isGreaterThan(100_000_000);

        Process reader = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CountResources.class.getName(),
                        manifest.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(reader.getInputStream()).asString(UTF_8).contains(MODELS + 3 + " resources");
        assertThat(reader.waitFor()).isZero();
    }

    /** Replaces the nodes with copies of a real model that has many documented columns. */
    private static void enlarge(Path manifest) throws IOException {
        ObjectNode root = (ObjectNode) Json.MAPPER.readTree(manifest.toFile());
        ObjectNode model = (ObjectNode) root.at("/nodes/model.shop.orders");
        for (int i = 0; i < 60; i++) {
            model.withObjectProperty("columns").putObject("c" + i).put("description", "words ".repeat(50));
        }
        ObjectNode nodes = root.putObject("nodes");
        IntStream.range(0, MODELS).forEach(i -> nodes.set("model.shop.m" + i, model));
        Json.MAPPER.writeValue(manifest.toFile(), root);
    }

    /** Runs in a JVM of its own. */
    static final class CountResources {
        private CountResources() {}

        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            Manifest manifest = Manifest.read(file, Redactor.NO_SECRETS, Set.of());
            Artifact.copy(file, Redactor.NO_SECRETS, OutputStream.nullOutputStream());
            System.out.println(manifest.resources().size() + " resources");
        }
    }
}
