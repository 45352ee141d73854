package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.Texts;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.Month;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Says in a few words how often a cron line fires. Where the times are too many to name, it counts them. */
final class Frequency {
    private static final int MOST_NAMED_TIMES = 3;
    private static final int MINUTES = CronField.MINUTE.size();
    private static final int HOURS = CronField.HOUR.size();
    private static final Set<Integer> WEEKDAYS = Set.of(1, 2, 3, 4, 5);
    private static final Set<Integer> WEEKEND = Set.of(0, 6);

    private Frequency() {}

    static String of(CronLine line) {
        Optional<String> days = days(line);
        boolean everyMonth = line.months().size() == CronField.MONTH.size();
        if (days.isEmpty() && everyMonth && line.times().size() <= MOST_NAMED_TIMES) {
            return Texts.text("schedule.dailyAt", list(line.times()));
        }
        String times = times(line.times());
        String often =
                days.map(named -> Texts.text("schedule.onDays", times, named)).orElse(times);
        return everyMonth ? often : Texts.text("schedule.inMonths", often, months(line.months()));
    }

    private static String times(NavigableSet<LocalTime> times) {
        List<Integer> minutes =
                times.stream().map(LocalTime::getMinute).distinct().toList();
        List<Integer> hours = times.stream().map(LocalTime::getHour).distinct().toList();
        if (times.size() <= MOST_NAMED_TIMES) {
            return Texts.text("schedule.at", list(times));
        }
        if (hours.size() == HOURS && (minutes.size() == 1 || !isEven(minutes, MINUTES))) {
            return hourly(minutes);
        }
        if (minutes.size() == 1 && isEven(hours, HOURS)) {
            int apart = HOURS / hours.size();
            return times.first().equals(LocalTime.MIDNIGHT)
                    ? Texts.text("schedule.everyHours", apart)
                    : Texts.text("schedule.everyHoursFrom", apart, times.first());
        }
        if (isEven(minutes, MINUTES) && isUnbroken(hours)) {
            String often = every(MINUTES / minutes.size());
            return hours.size() == HOURS ? often : Texts.text("schedule.between", often, times.first(), times.last());
        }
        return Texts.text("schedule.timesADay", times.size());
    }

    private static String hourly(List<Integer> minutes) {
        if (minutes.size() > MOST_NAMED_TIMES) {
            return Texts.text("schedule.timesAnHour", minutes.size());
        }
        List<String> named = minutes.stream()
                .map(minute -> String.format(Locale.ROOT, ":%02d", minute))
                .toList();
        return minutes.equals(List.of(0))
                ? Texts.text("schedule.hourly")
                : Texts.text("schedule.hourlyAt", list(named));
    }

    private static String every(int minutes) {
        if (minutes == MINUTES) {
            return Texts.text("schedule.hourly");
        }
        return minutes == 1 ? Texts.text("schedule.everyMinute") : Texts.text("schedule.everyMinutes", minutes);
    }

    /** Empty where the line fires on every day. */
    private static Optional<String> days(CronLine line) {
        boolean anyDay = line.days().size() == CronField.DAY_OF_MONTH.size();
        boolean anyWeekday = line.weekdays().size() == CronField.DAY_OF_WEEK.size();
        if (line.eitherDay() ? anyDay || anyWeekday : anyDay && anyWeekday) {
            return Optional.empty();
        }
        String ofMonth = daysOfMonth(List.copyOf(line.days()));
        String ofWeek = daysOfWeek(line.weekdays());
        if (anyDay || anyWeekday) {
            return Optional.of(anyDay ? ofWeek : ofMonth);
        }
        return Optional.of(Texts.text("schedule.daysAndWeekdays", ofMonth, ofWeek));
    }

    private static String daysOfMonth(List<Integer> days) {
        if (days.size() <= MOST_NAMED_TIMES) {
            return days.size() == 1
                    ? Texts.text("schedule.dayOfMonth", days.get(0))
                    : Texts.text("schedule.daysOfMonth", list(days));
        }
        return isUnbroken(days)
                ? Texts.text("schedule.dayRange", days.get(0), days.get(days.size() - 1))
                : Texts.text("schedule.dayCount", days.size());
    }

    private static String daysOfWeek(Set<Integer> days) {
        if (days.equals(WEEKDAYS) || days.equals(WEEKEND)) {
            return days.equals(WEEKDAYS) ? Texts.text("schedule.weekdays") : Texts.text("schedule.weekends");
        }
        return list(days.stream()
                .map(day -> DayOfWeek.SUNDAY.plus(day))
                .sorted()
                .map(Frequency::onEvery)
                .toList());
    }

    private static String onEvery(DayOfWeek day) {
        return switch (day) {
            case MONDAY -> Texts.text("schedule.mondays");
            case TUESDAY -> Texts.text("schedule.tuesdays");
            case WEDNESDAY -> Texts.text("schedule.wednesdays");
            case THURSDAY -> Texts.text("schedule.thursdays");
            case FRIDAY -> Texts.text("schedule.fridays");
            case SATURDAY -> Texts.text("schedule.saturdays");
            case SUNDAY -> Texts.text("schedule.sundays");
        };
    }

    private static String months(Set<Integer> months) {
        return list(months.stream().map(Month::of).map(Frequency::nameOf).toList());
    }

    private static String nameOf(Month month) {
        return switch (month) {
            case JANUARY -> Texts.text("schedule.january");
            case FEBRUARY -> Texts.text("schedule.february");
            case MARCH -> Texts.text("schedule.march");
            case APRIL -> Texts.text("schedule.april");
            case MAY -> Texts.text("schedule.may");
            case JUNE -> Texts.text("schedule.june");
            case JULY -> Texts.text("schedule.july");
            case AUGUST -> Texts.text("schedule.august");
            case SEPTEMBER -> Texts.text("schedule.september");
            case OCTOBER -> Texts.text("schedule.october");
            case NOVEMBER -> Texts.text("schedule.november");
            case DECEMBER -> Texts.text("schedule.december");
        };
    }

    /** Whether the values are equally far apart, also from the last round to the first. */
    private static boolean isEven(List<Integer> values, int cycle) {
        int step = cycle / values.size();
        return cycle % values.size() == 0
                && IntStream.range(0, values.size()).allMatch(i -> values.get(i) == values.get(0) + i * step);
    }

    private static boolean isUnbroken(List<Integer> values) {
        return values.get(values.size() - 1) - values.get(0) + 1 == values.size();
    }

    private static String list(Collection<?> items) {
        List<String> words = items.stream().map(Object::toString).toList();
        int last = words.size() - 1;
        return last == 0
                ? words.get(0)
                : Texts.text("schedule.and", String.join(", ", words.subList(0, last)), words.get(last));
    }
}
