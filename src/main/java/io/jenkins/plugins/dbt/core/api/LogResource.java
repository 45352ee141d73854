package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.lineage.Flow;
import io.jenkins.plugins.dbt.core.lineage.LogLines;
import io.jenkins.plugins.dbt.core.run.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** {@code GET runs/ID/log}: a piece of the build's log, cut at line ends so that no character or markup is split. */
final class LogResource {
    static final List<Route> ROUTES = List.of(Route.live(Route.RUN + "/log", LogResource::log));

    private static final int MOST_BYTES = 1 << 20;

    /** How much of a log's end is searched for a node. */
    private static final long MOST_BYTES_SEARCHED = 32L << 20;

    /** dbt reports on a node in short lines. */
    private static final int LONGEST_LINE_SEARCHED = 4_000;

    /**
     * @param next where the next piece starts
     * @param more whether that piece can be read now
     * @param done whether the log is complete, and this is its end
     * @param line where the text reports on the node that was asked for, counted from 0
     */
    record Piece(
            String text,
            long start,
            long next,
            boolean more,
            boolean done,
            boolean available,
            @CheckForNull Integer line) {
        Piece at(int number) {
            return new Piece(text, start, next, more, done, available, number);
        }
    }

    private LogResource() {}

    static Piece log(Call call) throws IOException {
        Run run = call.run();
        Fields query = call.query("start", "node");
        Optional<Long> start = query.number("start", 0, Long.MAX_VALUE);
        Optional<String> node = query.text("node");
        if (start.isPresent() && node.isPresent()) {
            throw new BadInputException(Texts.text("api.query.startOrNode"));
        }
        Optional<Site.Log> log = call.site().log(call.job(run.jobId()), run);
        if (log.isEmpty()) {
            return new Piece("", 0, 0, false, run.status().isFinished(), false, null);
        }
        return node.isPresent() ? find(log.get(), linesOf(call, run, node.get())) : read(log.get(), start);
    }

    private static LogLines linesOf(Call call, Run run, String id) {
        Optional<Flow> flow = Subject.ofRun(call, run).flow();
        return new LogLines(id, flow.filter(it -> it.has(id)).map(it -> it.node(id)));
    }

    /** The piece with the last of these lines, which is the cause if the node failed. Without any, the log's end. */
    private static Piece find(Site.Log log, LogLines wanted) throws IOException {
        Piece found = null;
        long position = Math.max(0, log.length() - MOST_BYTES_SEARCHED);
        Piece piece;
        do {
            piece = read(log, Optional.of(position));
            String[] lines = piece.text().split("\n");
            for (int number = 0; number < lines.length; number++) {
                if (lines[number].length() <= LONGEST_LINE_SEARCHED && wanted.test(lines[number])) {
                    found = piece.at(number);
                }
            }
            position = piece.next();
        } while (piece.more());
        return found == null ? read(log, Optional.empty()) : found;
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
        return new Piece(text, position + first, position + last, !toTheEnd, complete && toTheEnd, true, null);
    }
}
