package io.jenkins.plugins.dbt.core.harvest;

import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/**
 * A manifest that a host once sent whole. The host says so, and the controller has to check it.
 *
 * @param digest of the gzipped file
 */
public record StoredManifest(Place place, String digest) implements Serializable {

    /** The invocation that an artifact belongs to. */
    public record Place(long runId, int invocation) implements Serializable {}

    static StoredManifest of(Place place, Path gzipped) throws IOException {
        MessageDigest digest = Fingerprint.sha256();
        try (InputStream in = Files.newInputStream(gzipped);
                OutputStream out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            in.transferTo(out);
        }
        return new StoredManifest(place, HexFormat.of().formatHex(digest.digest()));
    }

    /** Whether the file is this manifest, and whole. */
    public boolean isIn(Path gzipped) throws IOException {
        return equals(of(place, gzipped));
    }
}
