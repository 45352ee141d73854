package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;

/** One cron line, on a clock that never changes: the days that it names, and the times on each of them. */
final class CronLine {
    private static final String ANY = "*";

    /** The plain cron meanings, where Jenkins would hash them: a slot names a window of data. */
    private static final Map<String, String> ALIASES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private final String text;
    private final NavigableSet<LocalTime> times = new TreeSet<>();
    private final SortedSet<Integer> days;
    private final SortedSet<Integer> months;
    private final SortedSet<Integer> weekdays;
    private final boolean everyHour;
    private final boolean eitherDay;

    /** @throws BadInputException with the cause alone, as the end of a sentence */
    CronLine(String text, String seed) {
        String[] fields = fields(text);
        SortedSet<Integer> minutes = CronField.MINUTE.values(fields[0], seed);
        SortedSet<Integer> hours = CronField.HOUR.values(fields[1], seed);
        this.text = text;
        hours.forEach(hour -> minutes.forEach(minute -> times.add(LocalTime.of(hour, minute))));
        days = CronField.DAY_OF_MONTH.values(fields[2], seed);
        months = CronField.MONTH.values(fields[3], seed);
        weekdays = CronField.DAY_OF_WEEK.values(fields[4], seed);
        everyHour = hours.size() == CronField.HOUR.size();
        eitherDay = !ANY.equals(fields[2]) && !ANY.equals(fields[4]);
        if (!eitherDay && months.stream().allMatch(month -> Month.of(month).maxLength() < days.first())) {
            throw new BadInputException(Texts.text("schedule.line.neverFires", days.first()));
        }
    }

    private static String[] fields(String text) {
        if (text.startsWith("TZ=") || text.startsWith("CRON_TZ=")) {
            throw new BadInputException(Texts.text("schedule.line.hasZone"));
        }
        String line = ALIASES.getOrDefault(text.toLowerCase(Locale.ROOT), text);
        if (line.startsWith("@")) {
            throw new BadInputException(Texts.text("schedule.line.unknownName"));
        }
        String[] fields = line.split(" ");
        if (fields.length != CronField.values().length) {
            throw new BadInputException(Texts.text("schedule.line.fieldCount", fields.length));
        }
        return fields;
    }

    String text() {
        return text;
    }

    NavigableSet<LocalTime> times() {
        return times;
    }

    SortedSet<Integer> days() {
        return days;
    }

    SortedSet<Integer> months() {
        return months;
    }

    /** Sunday is 0. */
    SortedSet<Integer> weekdays() {
        return weekdays;
    }

    /** Whether the line names all 24 hours. */
    boolean everyHour() {
        return everyHour;
    }

    /** Whether the line sets both day fields. */
    boolean eitherDay() {
        return eitherDay;
    }

    /** The first time strictly after {@code after} that a clock at this offset shows a time of this line. */
    Instant next(Instant after, ZoneOffset offset) {
        LocalDateTime shown = LocalDateTime.ofInstant(after, offset);
        LocalDate date = shown.toLocalDate();
        LocalTime time = times.higher(shown.toLocalTime());
        while (time == null || !names(date)) {
            date = date.plusDays(1);
            time = times.first();
        }
        return date.atTime(time).toInstant(offset);
    }

    /** The last time strictly before {@code before} that a clock at this offset shows a time of this line. */
    Instant previous(Instant before, ZoneOffset offset) {
        LocalDateTime shown = LocalDateTime.ofInstant(before, offset);
        LocalDate date = shown.toLocalDate();
        LocalTime time = times.lower(shown.toLocalTime());
        while (time == null || !names(date)) {
            date = date.minusDays(1);
            time = times.last();
        }
        return date.atTime(time).toInstant(offset);
    }

    private boolean names(LocalDate date) {
        if (!months.contains(date.getMonthValue())) {
            return false;
        }
        boolean day = days.contains(date.getDayOfMonth());
        boolean weekday = weekdays.contains(date.getDayOfWeek().getValue() % 7);
        return eitherDay ? day || weekday : day && weekday;
    }
}
