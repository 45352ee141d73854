package io.jenkins.plugins.dbt.web;

import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.console.AnnotatedLargeText;
import hudson.console.ConsoleNote;
import io.jenkins.plugins.dbt.core.api.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serial;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A build's log, wherever Jenkins stores it. */
record BuildLog(AnnotatedLargeText<?> text) implements Site.Log {

    /** Jenkins writes a log from a position to its end, so only an exception can stop it sooner. */
    private static final class Enough extends IOException {
        @Serial
        private static final long serialVersionUID = 1L;
    }

    @Override
    public boolean isComplete() {
        return text.isComplete();
    }

    @Override
    public long length() {
        return text.length();
    }

    @Override
    public byte[] read(long start, int count) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        OutputStream bounded = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(@NonNull byte[] values, int offset, int length) throws IOException {
                bytes.write(values, offset, Math.min(length, count - bytes.size()));
                if (bytes.size() == count) {
                    throw new Enough();
                }
            }
        };
        try {
            long end = text.writeRawLogTo(start, bounded);
            return Arrays.copyOf(bytes.toByteArray(), (int) Math.min(bytes.size(), Math.max(0, end - start)));
        } catch (Enough e) {
            return bytes.toByteArray();
        }
    }

    @Override
    public String plain(String lines) {
        return lines.lines().map(line -> ConsoleNote.removeNotes(line) + "\n").collect(Collectors.joining());
    }
}
