package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.run.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * dbt's artifacts, masked and gzipped, as {@code RUN/INVOCATION-NAME.gz}. They are kept here and not in the build, so
 * that a job's last manifest outlives a build discarder.
 */
public final class ArtifactStore {
    private static final Pattern NAME = Pattern.compile("[a-z_]+\\.json");

    private final Path folder;

    ArtifactStore(Path folder) {
        this.folder = folder;
    }

    /** Takes gzipped content. */
    public OutputStream write(Invocation invocation, String name) throws IOException {
        Files.createDirectories(folderOf(invocation.runId()));
        return Files.newOutputStream(file(invocation, name));
    }

    /** Gives plain content. */
    public InputStream read(Invocation invocation, String name) throws IOException {
        return new GZIPInputStream(Files.newInputStream(file(invocation, name)), 1 << 16);
    }

    public void remove(long runId) throws IOException {
        Path run = folderOf(runId);
        if (Files.isDirectory(run)) {
            try (Stream<Path> files = Files.list(run)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(run);
        }
    }

    private Path file(Invocation invocation, String name) throws IOException {
        if (!NAME.matcher(name).matches()) {
            throw new IOException("\"" + name + "\" is not the name of a dbt artifact.");
        }
        return folderOf(invocation.runId()).resolve(invocation.number() + "-" + name + ".gz");
    }

    private Path folderOf(long runId) {
        return folder.resolve(Long.toString(runId));
    }
}
