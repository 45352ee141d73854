package io.jenkins.plugins.dbt.core.schedule;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The slots that one or more cron lines name in a time zone. Immutable.
 *
 * <p>A time that a clock change removes is a slot once, later by the length of the gap. A time that it repeats is a
 * slot once, on the first pass. A line that names all 24 hours follows the real hours instead. Lines that name the same
 * instant give one slot.
 */
public final class Timetable {
    private static final int MAX_LINES = 100;
    private static final int MAX_LENGTH = 10_000;

    /** Takes in the byte-order mark and the no-break spaces that come with pasted text. */
    private static final Pattern SPACE = Pattern.compile("[\\h\\uFEFF]+");

    private static final Pattern COMMENT = Pattern.compile("(^| )#.*", Pattern.DOTALL);

    private final List<CronLine> lines;
    private final ZoneId zone;

    private Timetable(List<CronLine> lines, ZoneId zone) {
        this.lines = lines;
        this.zone = zone;
    }

    /**
     * @param cronLines one or more lines, among which blank lines and # comments may stand
     * @param timeZone blank for UTC
     * @param seed decides what H stands for, so it must outlast a rename of the job
     * @throws BadInputException if there is no line, a line is invalid or never fires, or the zone is unknown
     */
    public static Timetable parse(String cronLines, @CheckForNull String timeZone, String seed) {
        if (cronLines.length() > MAX_LENGTH) {
            throw new BadInputException(Texts.text("schedule.tooLong", MAX_LENGTH));
        }
        List<String> texts = clean(cronLines).toList();
        if (texts.isEmpty()) {
            throw new BadInputException(Texts.text("schedule.noLine"));
        }
        if (texts.size() > MAX_LINES) {
            throw new BadInputException(Texts.text("schedule.tooManyLines", MAX_LINES));
        }
        return new Timetable(texts.stream().map(text -> parseLine(text, seed)).toList(), parseZone(timeZone));
    }

    /** Whether the text holds nothing but blank lines and comments. */
    public static boolean isBlank(@CheckForNull String cronLines) {
        return cronLines == null || clean(cronLines).findAny().isEmpty();
    }

    private static Stream<String> clean(String cronLines) {
        return cronLines
                .lines()
                .map(line -> SPACE.matcher(line).replaceAll(" "))
                .map(line -> COMMENT.matcher(line).replaceFirst("").strip())
                .filter(line -> !line.isEmpty());
    }

    private static CronLine parseLine(String text, String seed) {
        try {
            return new CronLine(text, seed);
        } catch (BadInputException e) {
            throw new BadInputException(Texts.text("schedule.badLine", text, e.getMessage()));
        }
    }

    private static ZoneId parseZone(@CheckForNull String timeZone) {
        try {
            return ZoneId.of(timeZone == null || timeZone.isBlank() ? "UTC" : timeZone.strip());
        } catch (DateTimeException e) {
            throw new BadInputException(Texts.text("schedule.unknownZone", timeZone));
        }
    }

    /** The first slot strictly after {@code after}. There always is one. */
    public Instant next(Instant after) {
        for (ClockPeriod period = periodOf(after); ; period = periodOf(period.end())) {
            Optional<Instant> slot = period.next(lines, after);
            if (slot.isPresent()) {
                return slot.get();
            }
        }
    }

    /** The last slot strictly before {@code before}. There always is one. */
    public Instant previous(Instant before) {
        for (ClockPeriod period = periodOf(before);
                ;
                period = periodOf(period.start().minusNanos(1))) {
            Optional<Instant> slot = period.previous(lines, before);
            if (slot.isPresent()) {
                return slot.get();
            }
        }
    }

    private ClockPeriod periodOf(Instant instant) {
        return ClockPeriod.containing(instant, zone.getRules());
    }

    /** The slots strictly after {@code after}, in order and without end. */
    public Stream<Instant> after(Instant after) {
        return Stream.iterate(next(after), this::next);
    }

    /** Whether a line sets both day fields. A day then matches if either does, where Jenkins' own cron asks for both. */
    public boolean eitherDay() {
        return lines.stream().anyMatch(CronLine::eitherDay);
    }

    /** The lines as written, without comments, blank lines and extra spaces. */
    public List<String> lines() {
        return lines.stream().map(CronLine::text).toList();
    }

    /** Like {@code Daily at 06:00}, on the clock of the {@link #zone}. */
    public String inWords() {
        return lines.stream().map(Frequency::of).distinct().collect(Collectors.joining("; "));
    }

    public ZoneId zone() {
        return zone;
    }
}
