package io.jenkins.plugins.dbt.core.process;

import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Masker;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Renews the lease, passes on a stop, and fetches what a dbt process has reported since the last poll.
 *
 * @param makesConsole whether dbt prints no events, and their text is to come from its log
 * @param finished whether the process has ended
 */
public record Poll(
        ControlFolder control,
        List<String> secrets,
        boolean makesConsole,
        Cursor from,
        @CheckForNull StopMode stop,
        boolean finished)
        implements HostTask<Poll.News> {

    private static final Pattern SAMPLE = Pattern.compile("(\\d{1,15}) (\\d{1,15})");

    /** How many bytes of each file have been read. */
    public record Cursor(long console, long events, long samples) implements Serializable {
        public static final Cursor START = new Cursor(0, 0, 0);
    }

    /**
     * What is new.
     *
     * @param residentBytes the highest sum over dbt and its children, or 0 if none was measured
     * @param peakBytes at least as much, as it takes in peaks of one process that fell between two samples
     * @param more whether the files hold more than one poll can carry
     */
    public record News(
            Cursor cursor,
            String console,
            List<Event> events,
            long residentBytes,
            long peakBytes,
            boolean outOfMemory,
            boolean abandoned,
            boolean more)
            implements Serializable {
        public News {
            events = List.copyOf(events);
        }
    }

    public Poll {
        secrets = List.copyOf(secrets);
    }

    @Override
    public News run() throws IOException {
        control.renewLease();
        if (stop != null) {
            control.requestStop(stop);
        }
        Masker masker = new Masker(secrets);
        Lines console = Lines.read(control.file(ControlFolder.CONSOLE), from.console(), finished);
        Lines events = Lines.read(control.file(ControlFolder.EVENTS), from.events(), finished);
        Lines samples = Lines.read(control.file(ControlFolder.SAMPLES), from.samples(), false);
        EventReader reader = new EventReader(masker);
        List<Event> read = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (String line : events.lines()) {
            boolean printed = makesConsole && LogLine.mayHave(line, "level", Console.LEVELS);
            if (printed || reader.mayMatter(line)) {
                JsonNode event = LogLine.parse(line);
                reader.read(event).ifPresent(read::add);
                text.append(printed ? Console.text(event) : "");
            } else if (makesConsole && !line.startsWith("{") && line.equals(Lines.tooLong())) {
                text.append(line).append('\n');
            }
        }
        // Last, since what dbt prints by itself is most often the trace of a crash.
        console.lines().forEach(line -> text.append(line).append('\n'));
        long resident = highest(samples, 1);
        return new News(
                new Cursor(console.end(), events.end(), samples.end()),
                masker.mask(Console.withoutColours(text)),
                read,
                resident,
                Math.max(resident, highest(samples, 2)),
                control.has(ControlFolder.OUT_OF_MEMORY),
                control.has(ControlFolder.ABANDONED),
                console.more() || events.more());
    }

    private static long highest(Lines samples, int column) {
        return samples.lines().stream()
                .map(SAMPLE::matcher)
                .filter(Matcher::matches)
                .mapToLong(sample -> Long.parseLong(sample.group(column)) * 1024)
                .max()
                .orElse(0);
    }
}
