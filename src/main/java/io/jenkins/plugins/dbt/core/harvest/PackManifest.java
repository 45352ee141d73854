package io.jenkins.plugins.dbt.core.harvest;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.Difference;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Masker;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/**
 * Makes the copy of a manifest that travels: its difference from the last that this host sent whole, if that is small,
 * and otherwise all of it. Either is masked and gzipped.
 *
 * @param memory the file in which the host keeps the index of that last manifest. It may be lost at any time.
 * @param place where the controller will keep this one, or null if it is never to be a base
 * @param whole whether a difference is of no use
 */
public record PackManifest(
        String manifest,
        String copy,
        String memory,
        @CheckForNull StoredManifest.Place place,
        List<String> secrets,
        boolean whole)
        implements HostTask<PackManifest.Packed> {

    /** A difference is sent again with every run, so one above this share is worth a new base. */
    private static final double MOST_SHARE = 1 / 3.0;

    /** @param base what the copy is a difference from, or null if it is whole */
    public record Packed(@CheckForNull StoredManifest base) implements Serializable {}

    private record Base(StoredManifest stored, long gzippedBytes, PieceIndex pieces) {}

    public PackManifest {
        secrets = List.copyOf(secrets);
    }

    public PackManifest asWhole() {
        return new PackManifest(manifest, copy, memory, place, secrets, true);
    }

    @Override
    public Packed run() throws IOException {
        StoredManifest base = whole || place == null ? null : packDifference();
        if (base == null) {
            packWhole();
        }
        return new Packed(base);
    }

    @CheckForNull
    private StoredManifest packDifference() throws IOException {
        Base base = recall().orElse(null);
        if (base == null) {
            return null;
        }
        try (Difference.Writer difference = new Difference.Writer(Copies.gzipTo(Path.of(copy)))) {
            cut((piece, length) -> {
                Optional<Long> offset = base.pieces().offsetOf(piece, length);
                if (offset.isPresent()) {
                    difference.take(offset.get(), length);
                } else {
                    difference.add(piece, length);
                }
            });
        }
        return Files.size(Path.of(copy)) <= base.gzippedBytes() * MOST_SHARE ? base.stored() : null;
    }

    private void packWhole() throws IOException {
        Path file = Path.of(copy);
        PieceIndex pieces = new PieceIndex();
        try (OutputStream out = Copies.gzipTo(file)) {
            cut((piece, length) -> {
                pieces.add(piece, length);
                out.write(piece, 0, length);
            });
        }
        if (place != null) {
            remember(new Base(StoredManifest.of(place, file), Files.size(file), pieces));
        }
    }

    private void cut(ManifestCutter.Sink sink) throws IOException {
        try (OutputStream cutter = new ManifestCutter(sink)) {
            Copies.mask(Path.of(manifest), new Masker(secrets), cutter);
        }
    }

    private void remember(Base base) throws IOException {
        Path draft = Path.of(copy + ".index");
        try (DataOutputStream out = new DataOutputStream(Copies.gzipTo(draft))) {
            out.writeLong(base.stored().place().runId());
            out.writeInt(base.stored().place().invocation());
            out.writeUTF(base.stored().digest());
            out.writeLong(base.gzippedBytes());
            base.pieces().write(out);
        }
        Files.move(draft, Path.of(memory), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Gives nothing if the memory is missing or damaged. */
    private Optional<Base> recall() {
        try (InputStream file = Files.newInputStream(Path.of(memory));
                DataInputStream in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(file)))) {
            StoredManifest stored =
                    new StoredManifest(new StoredManifest.Place(in.readLong(), in.readInt()), in.readUTF());
            Base base = new Base(stored, in.readLong(), PieceIndex.read(in));
            // Only at its end does gzip compare its checksum.
            return in.read() < 0 ? Optional.of(base) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
