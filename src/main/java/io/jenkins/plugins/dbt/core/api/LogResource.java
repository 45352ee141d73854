package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.run.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** {@code GET runs/ID/log}: a piece of the build's log, cut at line ends so that no character or markup is split. */
final class LogResource {
    private static final int MOST_BYTES = 1 << 20;

    /**
     * @param next where the next piece starts
     * @param more whether that piece can be read now
     * @param done whether the log is complete, and this is its end
     */
    record Piece(String text, long start, long next, boolean more, boolean done, boolean available) {}

    private LogResource() {}

    static Piece log(Call call) throws IOException {
        Run run = call.run();
        Optional<Long> start = call.query("start").number("start", 0, Long.MAX_VALUE);
        Optional<Site.Log> log = call.site().log(call.job(run.jobId()), run);
        return log.isPresent()
                ? read(log.get(), start)
                : new Piece("", 0, 0, false, run.status().isFinished(), false);
    }

    private static Piece read(Site.Log log, Optional<Long> start) throws IOException {
        boolean complete = log.isComplete();
        long length = log.length();
        long position = Math.min(length, start.orElse(Math.max(0, length - MOST_BYTES)));
        byte[] bytes = log.read(position, MOST_BYTES);
        boolean toTheEnd = position + bytes.length >= length;
        // Latin-1 has a character for each byte, so positions in this text are positions in the log.
        String raw = new String(bytes, StandardCharsets.ISO_8859_1);
        int first = start.isEmpty() && position > 0 ? raw.indexOf('\n') + 1 : 0;
        int lineEnd = raw.lastIndexOf('\n') + 1;
        boolean endlessLine = lineEnd == 0 && bytes.length == MOST_BYTES;
        int last = complete && toTheEnd || endlessLine ? bytes.length : lineEnd;
        String text = log.plain(new String(bytes, first, last - first, StandardCharsets.UTF_8));
        return new Piece(text, position + first, position + last, !toTheEnd, complete && toTheEnd, true);
    }
}
