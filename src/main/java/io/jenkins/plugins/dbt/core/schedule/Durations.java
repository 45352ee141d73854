package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them: {@code 90s}, {@code 45m}, {@code 2h30m}, {@code 7d}. */
public final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,5})d)?(?:(\\d{1,6})h)?(?:(\\d{1,7})m)?(?:(\\d{1,8})s)?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

    private Durations() {}

    /**
     * Reads a length above zero.
     *
     * @param what how to call the setting when the text is refused
     */
    public static Duration parse(String text, String what) {
        Matcher parts = FORM.matcher(text.replaceAll("\\s", "").toLowerCase(Locale.ROOT));
        Duration sum = Duration.ZERO;
        if (parts.matches()) {
            for (int i = 0; i < UNITS.size(); i++) {
                String amount = parts.group(i + 1);
                sum = amount == null ? sum : sum.plus(Long.parseLong(amount), UNITS.get(i));
            }
        }
        if (sum.isZero()) {
            throw new BadInputException(Texts.text("schedule.notADuration", what, text));
        }
        return sum;
    }

    /** The form that {@link #parse} reads, in hours, minutes and seconds. */
    public static String format(Duration length) {
        return length.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}
