package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The five fields of a cron line, in order. Each turns what a person wrote into the values that it stands for. */
enum CronField {
    MINUTE(Texts.text("schedule.field.minute"), 0, 59),
    HOUR(Texts.text("schedule.field.hour"), 0, 23),
    DAY_OF_MONTH(Texts.text("schedule.field.dayOfMonth"), 1, 31),
    MONTH(Texts.text("schedule.field.month"), 1, 12),
    DAY_OF_WEEK(Texts.text("schedule.field.dayOfWeek"), 0, 6);

    /** Sunday is 0, and also this. */
    private static final int LATE_SUNDAY = 7;

    private static final int LAST_DAY_OF_EVERY_MONTH = 28;
    private static final Pattern TERM = Pattern.compile("""
            (?: \\*
              | (?<hash>H) (?: \\( (?<hashFrom>\\w+) - (?<hashTo>\\w+) \\) )?
              | (?<from>\\w+) (?: - (?<to>\\w+) )?
            ) (?: / (?<step>\\d{1,9}) )?
            """, Pattern.COMMENTS);

    private final String label;
    private final int min;
    private final int max;

    CronField(String label, int min, int max) {
        this.label = label;
        this.min = min;
        this.max = max;
    }

    int size() {
        return max - min + 1;
    }

    SortedSet<Integer> values(String text, String seed) {
        SortedSet<Integer> values = new TreeSet<>();
        for (String written : text.split(",", -1)) {
            Matcher term = TERM.matcher(written.toUpperCase(Locale.ROOT));
            if (!term.matches()) {
                throw new BadInputException(Texts.text("schedule.field.unreadable", label, text));
            }
            Range range = range(term);
            int step = step(term);
            if (term.group("hash") != null) {
                boolean stepped = term.group("step") != null;
                if (step > range.size()) {
                    throw new BadInputException(Texts.text("schedule.field.stepTooLong", label, written));
                }
                int first = range.from() + hash(seed, stepped ? step : range.size());
                range = new Range(first, stepped ? range.to() : first);
            }
            for (int value = range.from(); value <= range.to(); value += step) {
                values.add(this == DAY_OF_WEEK ? value % LATE_SUNDAY : value);
            }
        }
        return values;
    }

    private Range range(Matcher term) {
        if (term.group("hashFrom") != null) {
            return range(term.group("hashFrom"), term.group("hashTo"));
        }
        if (term.group("to") != null) {
            return range(term.group("from"), term.group("to"));
        }
        if (term.group("from") != null) {
            int from = value(term.group("from"));
            return new Range(from, term.group("step") == null ? from : Math.max(from, max));
        }
        return new Range(min, term.group("hash") != null && this == DAY_OF_MONTH ? LAST_DAY_OF_EVERY_MONTH : max);
    }

    private Range range(String first, String last) {
        int from = value(first);
        int to = value(last);
        if (from <= to) {
            return new Range(from, to);
        }
        if (this == DAY_OF_WEEK && to == 0) {
            return new Range(from, LATE_SUNDAY);
        }
        if (this == DAY_OF_WEEK && from == LATE_SUNDAY) {
            return new Range(0, to);
        }
        throw new BadInputException(
                Texts.text("schedule.field.backwards", label, first + "-" + last, from, max, min, to));
    }

    private int step(Matcher term) {
        int step = term.group("step") == null ? 1 : Integer.parseInt(term.group("step"));
        if (step < 1 || step > size()) {
            throw new BadInputException(Texts.text("schedule.field.badStep", label, term.group(), size()));
        }
        return step;
    }

    private int value(String text) {
        Enum<?>[] names =
                switch (this) {
                    case MONTH -> Month.values();
                    case DAY_OF_WEEK -> DayOfWeek.values();
                    default -> new Enum<?>[0];
                };
        for (Enum<?> name : names) {
            if (text.length() >= 3 && name.name().startsWith(text)) {
                return name == DayOfWeek.SUNDAY ? 0 : name.ordinal() + 1;
            }
        }
        int highest = this == DAY_OF_WEEK ? LATE_SUNDAY : max;
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < min || value > highest) {
            throw new BadInputException(
                    names.length > 0
                            ? Texts.text("schedule.field.notANameOrNumber", label, text, min, highest)
                            : Texts.text("schedule.field.notANumber", label, text, min, highest));
        }
        return value;
    }

    /** Must never change: that would move the slots of every job that uses H. */
    private int hash(String seed, int bound) {
        byte[] name = (ordinal() + ":" + seed).getBytes(StandardCharsets.UTF_8);
        return Math.floorMod(UUID.nameUUIDFromBytes(name).getLeastSignificantBits(), bound);
    }

    private record Range(int from, int to) {
        int size() {
            return to - from + 1;
        }
    }
}
