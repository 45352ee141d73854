package io.jenkins.plugins.dbt.core.schedule;

import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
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
        String times = times(line.times());
        String days = days(line) + months(line.months());
        if (times.startsWith("At ") && days.isEmpty()) {
            return "Daily a" + times.substring(1);
        }
        return times + days;
    }

    private static String times(NavigableSet<LocalTime> times) {
        List<Integer> minutes =
                times.stream().map(LocalTime::getMinute).distinct().toList();
        List<Integer> hours = times.stream().map(LocalTime::getHour).distinct().toList();
        if (times.size() <= MOST_NAMED_TIMES) {
            return "At " + list(times.stream().map(LocalTime::toString).toList());
        }
        if (hours.size() == HOURS && (minutes.size() == 1 || !isEven(minutes, MINUTES))) {
            return hourly(minutes);
        }
        if (minutes.size() == 1 && isEven(hours, HOURS)) {
            String start = times.first().equals(LocalTime.MIDNIGHT) ? "" : " from " + times.first();
            return "Every " + HOURS / hours.size() + " hours" + start;
        }
        if (isEven(minutes, MINUTES) && isUnbroken(hours)) {
            String span = hours.size() == HOURS ? "" : " from " + times.first() + " to " + times.last();
            return every(MINUTES / minutes.size()) + span;
        }
        return times.size() + " times a day";
    }

    private static String hourly(List<Integer> minutes) {
        if (minutes.size() > MOST_NAMED_TIMES) {
            return minutes.size() + " times an hour";
        }
        List<String> named = minutes.stream()
                .map(minute -> String.format(Locale.ROOT, ":%02d", minute))
                .toList();
        return minutes.equals(List.of(0)) ? "Hourly" : "Hourly at " + list(named);
    }

    private static String every(int minutes) {
        if (minutes == MINUTES) {
            return "Hourly";
        }
        return minutes == 1 ? "Every minute" : "Every " + minutes + " minutes";
    }

    private static String days(CronLine line) {
        boolean anyDay = line.days().size() == CronField.DAY_OF_MONTH.size();
        boolean anyWeekday = line.weekdays().size() == CronField.DAY_OF_WEEK.size();
        if (line.eitherDay() ? anyDay || anyWeekday : anyDay && anyWeekday) {
            return "";
        }
        List<String> parts = new ArrayList<>();
        if (!anyDay) {
            parts.add(daysOfMonth(List.copyOf(line.days())));
        }
        if (!anyWeekday) {
            parts.add(daysOfWeek(line.weekdays()));
        }
        return " on " + String.join(" and on ", parts);
    }

    private static String daysOfMonth(List<Integer> days) {
        if (days.size() <= MOST_NAMED_TIMES) {
            List<String> named = days.stream().map(Object::toString).toList();
            return (days.size() == 1 ? "day " : "days ") + list(named) + " of the month";
        }
        return isUnbroken(days)
                ? "days " + days.get(0) + " to " + days.get(days.size() - 1) + " of the month"
                : days.size() + " days of the month";
    }

    private static String daysOfWeek(Set<Integer> days) {
        if (days.equals(WEEKDAYS) || days.equals(WEEKEND)) {
            return days.equals(WEEKDAYS) ? "weekdays" : "weekends";
        }
        return list(days.stream()
                .map(day -> DayOfWeek.SUNDAY.plus(day))
                .sorted()
                .map(day -> day.getDisplayName(TextStyle.FULL, Locale.ENGLISH) + "s")
                .toList());
    }

    private static String months(Set<Integer> months) {
        List<String> named = months.stream()
                .map(month -> Month.of(month).getDisplayName(TextStyle.FULL, Locale.ENGLISH))
                .toList();
        return months.size() == CronField.MONTH.size() ? "" : " in " + list(named);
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

    private static String list(List<String> words) {
        int last = words.size() - 1;
        return last == 0 ? words.get(0) : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
    }
}
