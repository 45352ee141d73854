package io.jenkins.plugins.dbt.core.artifact;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A file, told by what it shares with another, its base. This is a stored format.
 *
 * <p>It is a series of steps, each of which begins with a 32-bit number. A positive one is followed by that many new
 * bytes. A negative one stands for that many bytes of the base, and is followed by the 64-bit distance to them from the
 * last that were taken. Zero is the end.
 */
public final class Difference {
    private Difference() {}

    /** Takes the parts of the file in their order. */
    public static final class Writer implements Closeable {
        private final DataOutputStream out;
        private long takenUpTo;
        private long start;
        private int pending;

        public Writer(OutputStream out) {
            this.out = new DataOutputStream(new BufferedOutputStream(out));
        }

        /** @param length above zero */
        public void add(byte[] bytes, int length) throws IOException {
            writePending();
            out.writeInt(length);
            out.write(bytes, 0, length);
        }

        public void take(long offset, int length) throws IOException {
            if (offset != start + pending || length > Integer.MAX_VALUE - pending) {
                writePending();
                start = offset;
            }
            pending += length;
        }

        private void writePending() throws IOException {
            if (pending > 0) {
                out.writeInt(-pending);
                out.writeLong(start - takenUpTo);
                takenUpTo = start + pending;
                pending = 0;
            }
        }

        @Override
        public void close() throws IOException {
            try (out) {
                writePending();
                out.writeInt(0);
            }
        }
    }

    /** Gives the file. Closing it closes the steps and the base. */
    public static final class Reader extends InputStream {
        private final DataInputStream steps;
        private final FileChannel base;
        private long position;
        private long left;
        private boolean fromBase;
        private boolean ended;

        public Reader(InputStream steps, FileChannel base) {
            this.steps = new DataInputStream(new BufferedInputStream(steps));
            this.base = base;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (length == 0) {
                return 0;
            }
            if (left == 0 && !ended) {
                nextStep();
            }
            if (ended) {
                return -1;
            }
            int most = (int) Math.min(length, left);
            int read = fromBase
                    ? base.read(ByteBuffer.wrap(bytes, offset, most), position)
                    : steps.read(bytes, offset, most);
            if (read < 0) {
                throw damaged();
            }
            left -= read;
            position += fromBase ? read : 0;
            return read;
        }

        private void nextStep() throws IOException {
            long step = steps.readInt();
            ended = step == 0;
            fromBase = step < 0;
            left = Math.abs(step);
            position += fromBase ? steps.readLong() : 0;
            if (position < 0) {
                throw damaged();
            }
        }

        private static IOException damaged() {
            return new IOException(Texts.text("artifact.damaged"));
        }

        @Override
        public void close() throws IOException {
            try (base) {
                steps.close();
            }
        }
    }
}
