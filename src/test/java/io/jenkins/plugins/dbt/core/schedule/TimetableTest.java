package io.jenkins.plugins.dbt.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.BadInputException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
    /** A Friday. */
    private static final Instant NEW_YEAR = Instant.parse("2027-01-01T00:00:00Z");

    @ParameterizedTest(name = "{0} in {1}")
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *    | America/New_York    | 2027-03-13T02:30-05:00 2027-03-14T03:30-04:00 2027-03-15T02:30-04:00
            30 1 * * *    | America/New_York    | 2027-11-06T01:30-04:00 2027-11-07T01:30-04:00 2027-11-08T01:30-05:00
            30 2,3 * * *  | America/New_York    | 2027-03-13T03:30-05:00 2027-03-14T03:30-04:00 2027-03-15T02:30-04:00
            0 * * * *     | America/New_York    | 2027-11-07T01:00-04:00 2027-11-07T01:00-05:00 2027-11-07T02:00-05:00
            0 0-23 * * *  | America/New_York    | 2027-11-07T01:00-04:00 2027-11-07T01:00-05:00 2027-11-07T02:00-05:00
            30 * * * *    | America/New_York    | 2027-03-14T01:30-05:00 2027-03-14T03:30-04:00 2027-03-14T04:30-04:00
            0 */2 * * *   | Europe/Berlin       | 2027-10-31T00:00+02:00 2027-10-31T02:00+02:00 2027-10-31T04:00+01:00
            0 */2 * * *   | Europe/Berlin       | 2027-03-28T00:00+01:00 2027-03-28T03:00+02:00 2027-03-28T04:00+02:00
            @daily        | America/Santiago    | 2026-09-05T00:00-04:00 2026-09-06T01:00-03:00 2026-09-07T00:00-03:00
            45 2 * * *    | Australia/Lord_Howe | 2026-10-03T02:45+10:30 2026-10-04T02:45+11:00 2026-10-05T02:45+11:00
            0 0 29 2 *    | Europe/Berlin       | 2092-02-29T00:00+01:00 2096-02-29T00:00+01:00 2104-02-29T00:00+01:00
            0 0 1 * 1     | UTC                 | 2027-03-29T00:00Z 2027-04-01T00:00Z 2027-04-05T00:00Z
            0 0 30 2 1    | UTC                 | 2027-02-15T00:00Z 2027-02-22T00:00Z 2028-02-07T00:00Z
            0 0 31 * *    | UTC                 | 2027-01-31T00:00Z 2027-03-31T00:00Z 2027-05-31T00:00Z
            */7 * * * *   | UTC                 | 2027-01-01T00:56Z 2027-01-01T01:00Z 2027-01-01T01:07Z
            """)
    void namesTheseSlotsInARow(String cron, String zone, String row) {
        Timetable timetable = Timetable.parse(cron, zone, "job");
        List<Instant> slots = Stream.of(row.split(" "))
                .map(slot -> ZonedDateTime.parse(slot).toInstant())
                .toList();

        assertThat(timetable.after(slots.get(0).minusNanos(1)).limit(3)).isEqualTo(slots);
        assertThat(timetable.previous(slots.get(2))).isEqualTo(slots.get(1));
        assertThat(timetable.previous(slots.get(1))).isEqualTo(slots.get(0));
    }

    @Test
    void aRestartBetweenTheTwoPassesOfARepeatedTimeDoesNotRunItAgain() {
        Timetable timetable = Timetable.parse("30 1 * * *", "America/New_York", "job");

        assertThat(timetable.next(Instant.parse("2027-11-07T01:10:00-05:00"))).isEqualTo("2027-11-08T06:30:00Z");
        assertThat(timetable.previous(Instant.parse("2027-11-07T01:40:00-05:00")))
                .isEqualTo("2027-11-07T05:30:00Z");
    }

    @Test
    void twoHourlySlotsIncreaseAndGoOnThroughYearsOfClockChanges() {
        List<Instant> slots = Timetable.parse("0 */2 * * *", "Europe/Zurich", "job")
                .after(NEW_YEAR)
                .limit(10_000)
                .toList();

        assertThat(IntStream.range(1, slots.size()).mapToObj(i -> Duration.between(slots.get(i - 1), slots.get(i))))
                .containsOnly(Duration.ofHours(1), Duration.ofHours(2), Duration.ofHours(3));
    }

    @ParameterizedTest(name = "{0} is {1}")
    @CsvSource(delimiter = '|', textBlock = """
            @hourly             | 0 * * * *
            @Daily              | 0 0 * * *
            @midnight           | 0 0 * * *
            @weekly             | 0 0 * * 0
            @monthly            | 0 0 1 * *
            @yearly             | 0 0 1 1 *
            @annually           | 0 0 1 1 *
            0 0 * * 7           | 0 0 * * 0
            0 0 * * SUN-THU     | 0 0 * * 0,1,2,3,4
            0 0 * * fri-sun     | 0 0 * * 0,5,6
            0 0 * * 7-2         | 0 0 * * 0,1,2
            0 0 * * 0-7         | 0 0 * * *
            0 0 * * */7         | 0 0 * * 0
            0 0 * * Monday      | 0 0 * * 1
            0 0 1 JAN-MAR,Dec * | 0 0 1 1,2,3,12 *
            5/20 08 * * *       | 5,25,45 8 * * *
            """)
    void readsEverySpellingOfASchedule(String spelling, String plain) {
        assertThat(firstSlots(spelling, "job")).isEqualTo(firstSlots(plain, "job"));
    }

    @Test
    void hashedTimesAreTheSameInEveryVersion() {
        assertThat(firstSlots("H H H H *", "job").get(0)).isEqualTo("2027-06-28T07:10:00Z");
    }

    @Test
    void hashedValuesSpreadOverTheirRangeAndNoFurther() {
        assertThat(firstSlotOfManyJobs("H(10-12) * * * *").map(ZonedDateTime::getMinute))
                .containsOnly(10, 11, 12);
        assertThat(firstSlotOfManyJobs("0 12 H * *")
                        .map(ZonedDateTime::getDayOfMonth)
                        .distinct())
                .hasSize(28)
                .allMatch(day -> day <= 28);
        assertThat(firstSlotOfManyJobs("0 12 * * H")
                        .map(ZonedDateTime::getDayOfWeek)
                        .distinct())
                .hasSize(7);
    }

    @Test
    void aHashedStepKeepsItsDistance() {
        List<Instant> slots = firstSlots("H/15 * * * *", "job");

        assertThat(slots)
                .isEqualTo(Stream.iterate(slots.get(0), slot -> slot.plusSeconds(900))
                        .limit(slots.size())
                        .toList());
        assertThat(firstSlotOfManyJobs("H/15 1 * * *")
                        .map(ZonedDateTime::getMinute)
                        .distinct())
                .hasSize(15);
    }

    @Test
    void readsTextAsPeopleSaveItAndJoinsItsLines() {
        Timetable timetable =
                Timetable.parse("\uFEFF# mornings\r\n\r\n 0\t6  * *\u00A0* # early\r\n0 6,18 * * *\r\n", " ", "job");

        assertThat(timetable.lines()).containsExactly("0 6 * * *", "0 6,18 * * *");
        assertThat(timetable.zone().normalized()).isEqualTo(ZoneOffset.UTC);
        assertThat(timetable.after(NEW_YEAR).limit(3).map(Instant::toString))
                .containsExactly("2027-01-01T06:00:00Z", "2027-01-01T18:00:00Z", "2027-01-02T06:00:00Z");
        assertThat(Timetable.isBlank("\uFEFF# 0 6 * * *\r\n ")).isTrue();
        assertThat(Timetable.isBlank("@daily")).isFalse();
    }

    @Test
    void tellsWhenALineSetsBothDayFields() {
        assertThat(Timetable.parse("@daily\n0 0 */2 * 1", "", "job").eitherDay())
                .isTrue();
        assertThat(Timetable.parse("0 0 1 * *\n0 0 * * 1", "", "job").eitherDay())
                .isFalse();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            0 0 30 2 *            | never fires, as none of its months has a day 30
            0 0 31 4,6 *          | never fires
            60 * * * *            | the minute "60" is not a number from 0 to 59
            99999999999 * * * *   | is not a number from 0 to 59
            0 22-2 * * *          | write it as 22-23,0-2
            0 0 L * *             | the day of the month "L" is not a number from 1 to 31
            0 0 * * FUN           | is not a name or a number from 0 to 7
            0 0 * * 1#2           | the day of the week "1#2" is not a value
            1,,2 * * * *          | the minute "1,,2" is not a value
            */0 * * * *           | needs a step from 1 to 60
            */90 * * * *          | needs a step from 1 to 60
            H(0-9)/15 * * * *     | longer than its range
            0 0 0 * * *           | needs 5 fields
            @reboot               | the names are @hourly
            TZ=Europe/London      | the time zone has a setting of its own
            """)
    void refusesALineWithItsCause(String line, String cause) {
        assertThatThrownBy(() -> Timetable.parse("@daily\n" + line, "", "job"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll('"' + line + '"', cause);
    }

    @Test
    void refusesAnUnknownZoneAndSchedulesThatAreEmptyOrTooLong() {
        assertThatThrownBy(() -> Timetable.parse("@daily", "Europe/Atlantis", "job"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("\"Europe/Atlantis\" is unknown");
        assertThatThrownBy(() -> Timetable.parse("# off", "", "job")).hasMessageContaining("no cron line");
        assertThatThrownBy(() -> Timetable.parse("@daily\n".repeat(101), "", "job"))
                .hasMessageContaining("100 lines");
        assertThatThrownBy(() -> Timetable.parse("1,".repeat(6000), "", "job"))
                .hasMessageContaining("10000 characters");
    }

    private static List<Instant> firstSlots(String cron, String seed) {
        return Timetable.parse(cron, "UTC", seed).after(NEW_YEAR).limit(20).toList();
    }

    private static Stream<ZonedDateTime> firstSlotOfManyJobs(String cron) {
        return IntStream.range(0, 300)
                .mapToObj(job -> Timetable.parse(cron, "UTC", "job " + job)
                        .next(NEW_YEAR)
                        .atZone(ZoneOffset.UTC));
    }
}
