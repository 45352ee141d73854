package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.artifact.Difference;
import io.jenkins.plugins.dbt.core.harvest.StoredManifest;
import io.jenkins.plugins.dbt.core.run.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * dbt's artifacts, masked and gzipped, as {@code RUN/INVOCATION-NAME.gz}. They are kept here and not in the build, so
 * that a job's last manifest outlives a build discarder.
 *
 * <p>A manifest may instead be a {@link Difference} in {@code .diff.gz}, beside {@code .base.gz}, a hard link to an
 * earlier manifest. So a run's folder needs no other, and the file system frees a base with the last run that uses it.
 */
public final class ArtifactStore {
    private static final Pattern NAME = Pattern.compile("[a-z_]+\\.json");
    private static final String MANIFEST = Artifact.MANIFEST.fileName();
    private static final String WHOLE = ".gz";
    private static final String BASE = ".base.gz";
    private static final String DIFFERENCE = ".diff.gz";

    private final Path folder;

    ArtifactStore(Path folder) {
        this.folder = folder;
    }

    /** Takes gzipped content. */
    public OutputStream write(Invocation invocation, String name) throws IOException {
        clear(invocation, name);
        return Files.newOutputStream(file(invocation, name, WHOLE));
    }

    /**
     * Makes an earlier manifest the base of this invocation's. The caller has checked that it is of the same job.
     *
     * @return false if that manifest is gone or is not what the host remembers, or the file system refuses another link
     */
    public boolean linkBase(Invocation invocation, StoredManifest base) throws IOException {
        clear(invocation, MANIFEST);
        Path link = file(invocation, MANIFEST, BASE);
        try {
            Files.createLink(link, file(base.place().runId(), base.place().invocation(), MANIFEST, WHOLE));
        } catch (FileSystemException e) {
            return false;
        }
        return base.isIn(link);
    }

    /** Takes the manifest's gzipped difference from what {@link #linkBase} accepted. */
    public OutputStream writeDifference(Invocation invocation) throws IOException {
        return Files.newOutputStream(file(invocation, MANIFEST, DIFFERENCE));
    }

    /** Not so if the ledger was restored from a snapshot, and retention had removed the run since. */
    public boolean has(Invocation invocation, String name) throws IOException {
        return Files.exists(file(invocation, name, WHOLE)) || Files.exists(file(invocation, name, DIFFERENCE));
    }

    /** Gives plain content. */
    public InputStream read(Invocation invocation, String name) throws IOException {
        Path difference = file(invocation, name, DIFFERENCE);
        if (!Files.exists(difference)) {
            return gunzip(file(invocation, name, WHOLE));
        }
        // A difference takes from its base in any order, which gzip cannot give.
        FileChannel base = FileChannel.open(
                Files.createTempFile("dbt-manifest", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try (InputStream in = gunzip(file(invocation, name, BASE))) {
            in.transferTo(Channels.newOutputStream(base));
            return new Difference.Reader(gunzip(difference), base);
        } catch (IOException e) {
            base.close();
            throw e;
        }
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

    /** A file is never written over, because another run may have a link to it. */
    private void clear(Invocation invocation, String name) throws IOException {
        Files.createDirectories(folderOf(invocation.runId()));
        for (String ending : List.of(WHOLE, DIFFERENCE, BASE)) {
            Files.deleteIfExists(file(invocation, name, ending));
        }
    }

    private static InputStream gunzip(Path file) throws IOException {
        InputStream in = Files.newInputStream(file);
        try {
            return new GZIPInputStream(in, 1 << 16);
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private Path file(Invocation invocation, String name, String ending) throws IOException {
        return file(invocation.runId(), invocation.number(), name, ending);
    }

    private Path file(long runId, int invocation, String name, String ending) throws IOException {
        if (!NAME.matcher(name).matches()) {
            throw new IOException(Texts.text("ledger.notAnArtifact", name));
        }
        return folderOf(runId).resolve(invocation + "-" + name + ending);
    }

    private Path folderOf(long runId) {
        return folder.resolve(Long.toString(runId));
    }
}
