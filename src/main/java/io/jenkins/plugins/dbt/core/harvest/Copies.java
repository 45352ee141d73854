package io.jenkins.plugins.dbt.core.harvest;

import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.host.Masker;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** How artifacts are made ready to leave their host. */
final class Copies {
    private static final int BUFFER_BYTES = 64 << 10;

    private Copies() {}

    static void mask(Path file, Masker masker, OutputStream out) throws IOException {
        if (masker.hasSecrets()) {
            Artifact.copy(file, masker, out);
        } else {
            Files.copy(file, out);
        }
    }

    static OutputStream gzipTo(Path file) throws IOException {
        return new BufferedOutputStream(new FastGzip(Files.newOutputStream(file)), BUFFER_BYTES);
    }

    /** The build waits for this, and a manifest is so repetitive that the lowest level does well enough. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
