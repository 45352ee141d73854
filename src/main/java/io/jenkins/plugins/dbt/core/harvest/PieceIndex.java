package io.jenkins.plugins.dbt.core.harvest;

import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where each piece of a manifest lies in it. It holds hashes, and none of the content. */
final class PieceIndex {
    /** Bounds the heap, at about 35 MB. Pieces beyond these count as new. */
    private static final int MOST_PIECES = 300_000;

    private record Hash(long high, long low) {}

    private record Piece(Hash hash, int number, long offset) {}

    private final MessageDigest digest = Fingerprint.sha256();
    private final List<Piece> pieces = new ArrayList<>();
    private final Map<Hash, Piece> byHash = new HashMap<>();
    private long size;
    private int expected;

    static PieceIndex read(DataInput in) throws IOException {
        PieceIndex index = new PieceIndex();
        int count = Math.min(in.readInt(), MOST_PIECES);
        for (int number = 0; number < count; number++) {
            Piece piece = new Piece(new Hash(in.readLong(), in.readLong()), number, in.readLong());
            index.pieces.add(piece);
            index.byHash.putIfAbsent(piece.hash(), piece);
        }
        return index;
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(pieces.size());
        for (Piece piece : pieces) {
            out.writeLong(piece.hash().high());
            out.writeLong(piece.hash().low());
            out.writeLong(piece.offset());
        }
    }

    /** Takes the pieces in their order, for an index that is to be written. */
    void add(byte[] bytes, int length) {
        if (pieces.size() < MOST_PIECES) {
            pieces.add(new Piece(hash(bytes, length), pieces.size(), size));
        }
        size += length;
    }

    /**
     * Looks up the pieces of another manifest, in their order, in an index that was read. Of equal pieces it prefers the
     * one that is next, so that an unchanged stretch stays in one.
     */
    Optional<Long> offsetOf(byte[] bytes, int length) {
        Hash hash = hash(bytes, length);
        boolean next = expected < pieces.size() && pieces.get(expected).hash().equals(hash);
        Optional<Piece> found = Optional.ofNullable(next ? pieces.get(expected) : byHash.get(hash));
        expected = found.map(Piece::number).orElse(expected) + 1;
        return found.map(Piece::offset);
    }

    private Hash hash(byte[] bytes, int length) {
        digest.update(bytes, 0, length);
        ByteBuffer hash = ByteBuffer.wrap(digest.digest());
        return new Hash(hash.getLong(), hash.getLong());
    }
}
