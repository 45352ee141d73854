package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.testing.ArtifactSets;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is unchanged in a manifest stays on the agent, and each invocation still has all of its own. */
@Tag("slow")
class ManifestDifferenceTest extends WithRig {
    private static final String NAME = Artifact.MANIFEST.fileName();

    @TempDir
    Path root;

    private String executable = "dbt";
    private List<String> secrets = List.of();

    private record Sent(Invocation invocation, long bytes, byte[] content) {}

    @BeforeEach
    void writeProject() throws IOException {
        RealDbt.project(
                root.resolve("project"),
                Map.of("models/a.sql", "select '{{ var(\"day\") }}' as day, 'hunter22' as word"));
    }

    @Test
    @Tag(RealDbt.EVERY_VERSION)
    void sendsLittleAfterAFullParseOfRealDbt() throws IOException {
        long job = rig().job("shop", null, Rig.BUILD);
        secrets = List.of("hunter22");

        Sent first = invoke(job, "run --vars 'day: monday'");
        RealDbt.write(root, Map.of("project/models/b.sql", "select 'é' as letter"));
        Sent second = invoke(job, "run --vars 'day: tuesday'");

        assertThat(second.bytes()).isLessThan(first.bytes() / 8);
        assertThat(stored(first)).isEqualTo(first.content());
        rig().ledger().artifacts().remove(first.invocation().runId());
        assertThat(stored(second)).isEqualTo(second.content());
        assertThat(stored(second)).asString().contains("tuesday", "****").doesNotContain("hunter22", "monday");
    }

    @Test
    void sendsAllWheneverTheBaseCannotBeUsed() throws IOException {
        long job = rig().job("shop", null, Rig.BUILD);
        Path given = Files.createDirectories(root.resolve("given"));
        ArtifactSets.unpack(given, "build");
        Path script =
                Files.writeString(root.resolve("dbt"), "#!/bin/sh\nmkdir -p target; cp ../given/" + NAME + " target");
        executable = Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"))
                .toString();

        Sent first = parse(job);
        assertThat(parse(job).bytes()).as("unchanged").isLessThan(100);

        rig().ledger().artifacts().remove(first.invocation().runId());
        Sent second = parse(job);
        assertThat(second.bytes()).as("after retention").isEqualTo(first.bytes());

        rig().ledger().artifacts().write(second.invocation(), NAME).close();
        assertThat(parse(job).bytes()).as("after a crash emptied the base").isEqualTo(first.bytes());

        Path memory = root.resolve("scratch/lane-0/manifest-parse.index");
        byte[] damaged = Files.readAllBytes(memory);
        damaged[damaged.length / 2] ^= 1;
        Files.write(memory, damaged);
        assertThat(parse(job).bytes()).as("with a damaged index").isEqualTo(first.bytes());

        long other = rig().job("other", null, Rig.BUILD);
        assertThat(parse(other).bytes()).as("naming another job's manifest").isEqualTo(first.bytes());

        Path manifest = given.resolve(NAME);
        Files.writeString(manifest, Files.readString(manifest).replace("\"unique_id\":", "\"unique_id\" :"));
        assertThat(parse(other).bytes()).as("with most of it changed").isGreaterThan(first.bytes() / 2);
        assertThat(parse(other).bytes()).as("which is the new base").isLessThan(100);
    }

    private Sent parse(long job) throws IOException {
        Sent sent = invoke(job, "parse");
        assertThat(stored(sent)).isEqualTo(sent.content());
        return sent;
    }

    private Sent invoke(long job, String command) throws IOException {
        engine().starter().runNow(job, false, "ana");
        engine().tick();
        long run = rig().start();
        long[] bytes = {0};
        LocalHost host = new LocalHost() {
            @Override
            public void copy(String file, OutputStream out) throws IOException {
                bytes[0] += file.contains(NAME) ? Files.size(Path.of(file)) : 0;
                super.copy(file, out);
            }
        };
        Workspace workspace = new Workspace(
                root.resolve("project").toString(),
                null,
                root.resolve("scratch").toString(),
                executable,
                RealDbt.env(),
                secrets);
        InvocationResult result = engine().invoker(run, host, text -> {})
                .invoke("task", workspace, Request.of(DbtCommand.parse(command)));
        assertThat(result.error()).isNull();
        engine().lifecycle().finish(run, BuildEnd.SUCCESS);

        Path written = root.resolve("project/target/" + NAME);
        ByteArrayOutputStream masked = new ByteArrayOutputStream();
        Artifact.copy(written, new Masker(secrets), masked);
        return new Sent(
                rig().ledger().invocations().of(run).lastWith(NAME).orElseThrow(),
                bytes[0],
                secrets.isEmpty() ? Files.readAllBytes(written) : masked.toByteArray());
    }

    private byte[] stored(Sent sent) throws IOException {
        try (InputStream in = rig().ledger().artifacts().read(sent.invocation(), NAME)) {
            return in.readAllBytes();
        }
    }
}
