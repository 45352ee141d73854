package io.jenkins.plugins.dbt.core.harvest;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Cuts a manifest into pieces that are likely to be in the next one too: after each node or macro, and around its
 * {@code created_at}, which every full parse changes. The pieces add up to the very bytes written, whatever those are.
 */
final class ManifestCutter extends OutputStream {
    private static final byte[] CREATED_AT = "\"created_at\":".getBytes(US_ASCII);
    private static final int MOST_PIECE_BYTES = 64 << 10;

    /** Inside the manifest, a section and a node. */
    private static final int NODE_DEPTH = 3;

    /** Takes a piece, which is never empty. The array is used again. */
    @FunctionalInterface
    interface Sink {
        void accept(byte[] piece, int length) throws IOException;
    }

    private final Sink sink;
    private final byte[] piece = new byte[MOST_PIECE_BYTES];
    private int length;
    private int depth;
    private boolean inText;
    private boolean escaped;
    private boolean inTime;

    ManifestCutter(Sink sink) {
        this.sink = sink;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        int end = offset + count;
        for (int at = offset; at < end; ) {
            int limit = Math.min(end, at + piece.length - length);
            int plain = inText && !escaped ? plainText(bytes, at, limit) : 0;
            if (plain > 0) {
                System.arraycopy(bytes, at, piece, length, plain);
                length += plain;
                at += plain;
            } else {
                add(bytes[at++]);
            }
            if (length == piece.length) {
                cut();
            }
        }
    }

    /** How many bytes come before the next that means something in a text. Most of a manifest is passed over so. */
    private static int plainText(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && bytes[at] != '"' && bytes[at] != '\\') {
            at++;
        }
        return at - from;
    }

    private void add(byte next) throws IOException {
        piece[length++] = next;
        if (inText) {
            inText = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if (next == '"') {
            inText = true;
        } else if (next == '{' || next == '[') {
            depth++;
        } else if (next == ']') {
            depth--;
        } else if (next == '}' ? depth-- <= NODE_DEPTH : next == ',' && inTime) {
            inTime = false;
            cut();
        } else if (next == ':' && depth == NODE_DEPTH && endsWithCreatedAt()) {
            inTime = true;
            cut();
        }
    }

    private boolean endsWithCreatedAt() {
        int from = length - CREATED_AT.length;
        return from >= 0 && Arrays.equals(piece, from, length, CREATED_AT, 0, CREATED_AT.length);
    }

    private void cut() throws IOException {
        if (length > 0) {
            sink.accept(piece, length);
            length = 0;
        }
    }

    @Override
    public void close() throws IOException {
        cut();
    }
}
