package io.jenkins.plugins.dbt.core.schedule;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The time from one clock change of a zone up to the next. Every slot lies in one period and is worked out from that
 * period alone, which is why the slots do not depend on where one starts to look.
 *
 * @param opening the change that begins the period, or null before the zone's first
 */
record ClockPeriod(@CheckForNull ZoneOffsetTransition opening, ZoneOffset offset, Instant end) {
    static ClockPeriod containing(Instant instant, ZoneRules rules) {
        ZoneOffsetTransition closing = rules.nextTransition(instant);
        return new ClockPeriod(
                rules.previousTransition(instant.plusNanos(1)),
                rules.getOffset(instant),
                closing == null ? Instant.MAX : closing.getInstant());
    }

    Instant start() {
        return opening == null ? Instant.MIN : opening.getInstant();
    }

    /** The first slot in this period that is strictly after {@code after}. */
    Optional<Instant> next(List<CronLine> lines, Instant after) {
        return lines.stream()
                .flatMap(this::readings)
                .flatMap(reading -> reading.next(after))
                .min(Instant::compareTo);
    }

    /** The last slot in this period that is strictly before {@code before}. */
    Optional<Instant> previous(List<CronLine> lines, Instant before) {
        return lines.stream()
                .flatMap(this::readings)
                .flatMap(reading -> reading.previous(before))
                .max(Instant::compareTo);
    }

    private Stream<Reading> readings(CronLine line) {
        Reading whole = new Reading(line, start(), end, offset);
        if (opening == null || line.everyHour()) {
            return Stream.of(whole);
        }
        Instant settled = start().plus(opening.getDuration().abs());
        // A removed time happens when the old clock would have shown it. A repeated one has had its first pass.
        return opening.isGap()
                ? Stream.of(whole, new Reading(line, start(), settled, opening.getOffsetBefore()))
                : Stream.of(new Reading(line, settled, end, offset));
    }

    /** A line as read off a clock at one offset, from the start up to but not including the end. */
    private record Reading(CronLine line, Instant start, Instant end, ZoneOffset offset) {
        Stream<Instant> next(Instant after) {
            if (!after.isBefore(end)) {
                return Stream.empty();
            }
            return Stream.of(line.next(after.isBefore(start) ? start.minusNanos(1) : after, offset))
                    .filter(end::isAfter);
        }

        Stream<Instant> previous(Instant before) {
            return Stream.of(line.previous(before.isAfter(end) ? end : before, offset))
                    .filter(slot -> !slot.isBefore(start));
        }
    }
}
